package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// Phase summarises the events of one name.
type Phase struct {
	Kind metrics.Kind
	Name string
	result.Summary
}

// ByPhase returns the phases kind by kind, in the order of their first starts.
func ByPhase(runs ...*result.Result) []Phase {
	var all []Phase
	for _, kind := range []metrics.Kind{metrics.Pause, metrics.Stall, metrics.Concurrent} {
		var names []string
		lengths := map[string][]time.Duration{}
		for _, r := range runs {
			for i := range r.Events {
				if e := &r.Events[i]; e.Kind == kind {
					if lengths[e.Name] == nil {
						names = append(names, e.Name)
					}
					lengths[e.Name] = append(lengths[e.Name], e.Duration)
				}
			}
		}
		for _, name := range names {
			all = append(all, Phase{kind, words.Plain(name), result.Summarise(lengths[name])})
		}
	}
	return all
}

// Straggler names the thread that kept a pause waiting longest.
func Straggler(events result.Events) string {
	pauses := events.Of(metrics.Pause)
	if len(pauses) == 0 {
		return ""
	}
	worst := slices.MaxFunc(pauses, func(a, b metrics.Event) int { return cmp.Compare(a.SafepointWait, b.SafepointWait) })
	return fmt.Sprintf("The longest time to safepoint, %s, was spent waiting for %s.", words.Timespan(result.SecondsOf(worst.SafepointWait)), words.Plain(worst.Thread))
}

// PhaseLines returns a run's phases as a table, with a group of lines for each kind of event.
func PhaseLines(r *result.Result) (headings []string, groups [][]Line, footnote string) {
	p50, _, _, highest := percentiles()
	for _, ofKind := range GroupBy(ByPhase(r), func(p Phase) metrics.Kind { return p.Kind }) {
		var lines []Line
		for _, p := range ofKind {
			lines = append(lines, Line{p.Name, []string{words.Count(p.Count), p50.cell(p.Summary), highest.cell(p.Summary), words.Timespan(p.Total)}})
			if p.Count < p50.needs {
				footnote = fmt.Sprintf("%s Fewer than %d samples.", thinMark, p50.needs)
			}
		}
		groups = append(groups, lines)
	}
	return []string{"count", p50.name, highest.name, "total"}, groups, footnote
}
