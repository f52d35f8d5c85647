package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gclab/heap"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// Notes says what would make a reader misjudge the figures.
func (g *Grid) Notes(c *result.Comparison) []string {
	verified := slices.ContainsFunc(c.Runs, func(r *result.Result) bool { return r.Verify })
	logs := LogNotes(c)
	return words.Present(slices.Concat([]string{
		words.Either(c.Partial, "Partial: this was interrupted. A run that was cut short counts only where there is no whole one.", ""),
		words.Either(verified, "The pauses leave out verification, but it slows everything else, so these times say little about the collector.", ""),
		words.Either(len(logs) == 0 && (!g.sameMachine || !g.sameBuild),
			"These runs come from different machines or builds. They are not pooled, and that may be why they differ.", ""),
	}, Failures(c), placements(g.runs), idleControls(c), logs)...)
}

// Checksums says whether runs that did the same work agree.
func Checksums(c *result.Comparison) string {
	var sums []string
	for _, r := range c.Runs {
		if r.Checksum != "" {
			sums = append(sums, words.Plain(r.Checksum))
		}
	}
	checked, err := c.Checksums()
	switch {
	case len(sums) == 0:
		return ""
	case len(sums) == 1:
		return "Checksum " + sums[0]
	case err != nil:
		return "The checksums DISAGREE: a collector corrupted the heap, so trust none of these figures."
	case checked == 0:
		return "No checksum could be checked, since no two runs did the same operations."
	case len(slices.Compact(slices.Clone(sums))) == 1:
		return fmt.Sprintf("All %d runs gave the checksum %s.", len(sums), sums[0])
	}
	return fmt.Sprintf("Checksums agree wherever runs did the same operations (%d of %d runs).", checked, len(sums))
}

// LogNotes returns what must be said of each result that was read from a log.
func LogNotes(c *result.Comparison) []string {
	type remark struct{ log, text string }
	var remarks []remark
	traits := traitsOfAll(c.Runs)
	for _, r := range c.Runs {
		if r.Log != nil {
			// A report is for sharing, so it has only as much of a path as tells the logs apart.
			short := traits[r][traitWorkload]
			for _, text := range r.Log.Notes {
				remarks = append(remarks, remark{short, strings.ReplaceAll(text, r.Log.Name, short)})
			}
		}
	}
	var notes []string
	for _, alike := range GroupBy(remarks, func(r remark) string { return r.text }) {
		var logs []string
		for _, r := range alike {
			logs = append(logs, r.log)
		}
		notes = append(notes, words.Plain(words.Enumerate(slices.Compact(logs))+": "+alike[0].text))
	}
	return notes
}

func failureWords(kind result.FailureKind) string {
	switch kind {
	case result.OutOfMemory:
		return "ran out of memory"
	case result.TimedOut:
		return "reached the time limit"
	default:
		return "failed"
	}
}

// Failures says which runs are missing from the figures, and why.
func Failures(c *result.Comparison) []string {
	var notes []string
	for _, ofKind := range GroupBy(c.Failures, func(f *result.Failure) string { return failureWords(f.Kind) }) {
		var names []string
		for _, repeats := range groupAlike(ofKind, failureKeyOf, failedWithSameChoices) {
			names = append(names, failedRun(repeats[0])+words.Either(len(repeats) > 1, " ×"+words.Count(len(repeats)), ""))
		}
		notes = append(notes, fmt.Sprintf("Runs under %s %s, and are not in these figures.", words.Enumerate(names), failureWords(ofKind[0].Kind)))
	}
	return notes
}

// failureKey has what [failedRun] names, but for the choices.
type failureKey struct {
	collector, workload string
	heap                heap.Size
	wideRefs            bool
	rate                float64
}

func failureKeyOf(f *result.Failure) failureKey {
	if s := f.Spec; s != nil {
		return failureKey{f.Collector, s.Workload, s.Heap, s.WideRefs, s.Rate}
	}
	return failureKey{collector: f.Collector}
}

func failedWithSameChoices(a, b *result.Failure) bool {
	return a.Spec == nil || b.Spec == nil || sameChoices(a.Spec.Settings, b.Spec.Settings)
}

func failedRun(f *result.Failure) string {
	s := f.Spec
	if s == nil {
		return words.Plain(f.Collector)
	}
	return words.Plain(fmt.Sprintf("%s (%s)", f.Collector,
		words.Phrase(s.Workload, s.Heap.String(), widthAsked(s.Settings), words.Phrase(choices(s.Settings)...), words.Either(s.Rate > 0, words.ExactRate(s.Rate)+" ops/s", ""))))
}

func idleControls(c *result.Comparison) []string {
	machines := GroupBy(c.Controls, func(r *result.Result) machineKey { return keyOf(r).machine })
	var notes []string
	for _, runs := range machines {
		if p := result.NewPool(runs); p != nil {
			notes = append(notes, fmt.Sprintf("The machine's own noise%s: an idle loop of %s had a p99.9 latency of %s, and at most %s.",
				words.Either(len(machines) > 1, " on "+traitsOf(runs[0])[traitMachine], ""), words.Timespan(p.Seconds), words.Timespan(p.Latency.P999), words.Timespan(p.Latency.Max)))
		}
	}
	return notes
}
