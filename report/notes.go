package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gclab/result"
)

// notes says what would make a reader misjudge the figures.
func (g *grid) notes(c *result.Comparison) []string {
	verified := slices.ContainsFunc(c.Runs, func(r *result.Result) bool { return r.Verify })
	logs := LogNotes(c)
	return present(slices.Concat([]string{
		either(c.Partial, "Partial: this was interrupted. A run that was cut short counts only where there is no whole one.", ""),
		either(verified, "The pauses leave out verification, but it slows everything else, so these times say little about the collector.", ""),
		either(len(logs) == 0 && (g.varies[traitMachine] || g.varies[traitBuild]),
			"These runs come from different machines or builds. They are not pooled, and that may be why they differ.", ""),
	}, failures(c), placements(g.runs), idleControls(c), logs)...)
}

func checksums(c *result.Comparison) string {
	var sums []string
	for _, r := range c.Runs {
		if r.Checksum != "" {
			sums = append(sums, Plain(r.Checksum))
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
	for _, alike := range groupBy(remarks, func(r remark) string { return r.text }) {
		var logs []string
		for _, r := range alike {
			logs = append(logs, r.log)
		}
		notes = append(notes, Plain(list(slices.Compact(logs))+": "+alike[0].text))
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

func failures(c *result.Comparison) []string {
	var notes []string
	for _, ofKind := range groupBy(c.Failures, func(f *result.Failure) string { return failureWords(f.Kind) }) {
		var names []string
		for _, repeats := range groupBy(ofKind, failedRun) {
			names = append(names, failedRun(repeats[0])+either(len(repeats) > 1, " ×"+count(len(repeats)), ""))
		}
		notes = append(notes, fmt.Sprintf("Runs under %s %s, and are not in these figures.", list(names), failureWords(ofKind[0].Kind)))
	}
	return notes
}

func failedRun(f *result.Failure) string {
	s := f.Spec
	if s == nil {
		return Plain(f.Collector)
	}
	return Plain(fmt.Sprintf("%s (%s)", f.Collector,
		phrase(s.Workload, s.Heap.String(), widthAsked(s.Settings), phrase(choices(s.Settings)...), either(s.Rate > 0, exactRate(s.Rate)+" ops/s", ""))))
}

func idleControls(c *result.Comparison) []string {
	machineOf := func(r *result.Result) string { return traitsOf(r)[traitMachine] }
	machines := groupBy(c.Controls, machineOf)
	var notes []string
	for _, runs := range machines {
		if p := result.NewPool(runs); p != nil {
			notes = append(notes, fmt.Sprintf("The machine's own noise%s: an idle loop of %s had a p99.9 latency of %s, and at most %s.",
				either(len(machines) > 1, " on "+machineOf(runs[0]), ""), timespan(p.Seconds), timespan(p.Latency.P999), timespan(p.Latency.Max)))
		}
	}
	return notes
}
