package terminal

import (
	"maps"
	"slices"

	"example.com/gclab/report"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// counters returns those that moved.
func counters(totals map[string]uint64) string {
	t := newTable(cells("Counter", "total"), 2)
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		if totals[name] > 0 {
			t.AppendRow(cells(words.Plain(name), words.Count(totals[name])))
		}
	}
	if t.Length() == 0 {
		return ""
	}
	return t.Render()
}

// phases returns a line for each phase.
func phases(r *result.Result) string {
	headings, groups, footnote := report.PhaseLines(r)
	if len(groups) == 0 {
		return ""
	}
	return renderGroups(newTable(cells("Phase", headings...), 2, 3, 4, 5), groups, footnote)
}

// slowest lists a run's worst delays.
func slowest(r *result.Result) string {
	const shown = 5
	t := newTable(cells("Slowest delays", "at", "latency", "ops delayed", "cause"), 2, 3, 4)
	for _, d := range r.Slowest[:min(shown, len(r.Slowest))] {
		t.AppendRow(cells(words.Plain(d.Thread), words.Timespan(d.Start), words.Timespan(d.Seconds), words.Count(d.Operations), report.CauseWords(d.Cause)))
	}
	return words.Either(t.Length() == 0, "", t.Render())
}
