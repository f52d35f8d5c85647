package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// phase summarises the events of one name.
type phase struct {
	kind metrics.Kind
	name string
	result.Summary
}

// byPhase returns the phases kind by kind, in the order of their first starts.
func byPhase(runs ...*result.Result) []phase {
	var all []phase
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
			all = append(all, phase{kind, Plain(name), result.Summarise(lengths[name])})
		}
	}
	return all
}

// phases returns a line for each phase.
func phases(r *result.Result) string {
	p50, _, _, highest := percentiles()
	t := newTable(cells("Phase", "count", p50.name, highest.name, "total"), 2, 3, 4, 5)
	var thin bool
	var kind metrics.Kind
	for _, p := range byPhase(r) {
		if p.kind != kind {
			t.AppendSeparator()
		}
		kind, thin = p.kind, thin || p.Count < p50.needs
		t.AppendRow(cells(p.name, count(p.Count), p50.cell(p.Summary), highest.cell(p.Summary), timespan(p.Total)))
	}
	if t.Length() == 0 {
		return ""
	}
	return t.Render() + either(thin, fmt.Sprintf("\n%s Fewer than %d samples.", thinMark, p50.needs), "")
}

// counters returns those that moved.
func counters(totals map[string]uint64) string {
	t := newTable(cells("Counter", "total"), 2)
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		if totals[name] > 0 {
			t.AppendRow(cells(Plain(name), count(totals[name])))
		}
	}
	if t.Length() == 0 {
		return ""
	}
	return t.Render()
}

// straggler names the thread that kept a pause waiting longest.
func straggler(events result.Events) string {
	pauses := events.Of(metrics.Pause)
	if len(pauses) == 0 {
		return ""
	}
	worst := slices.MaxFunc(pauses, func(a, b metrics.Event) int { return cmp.Compare(a.SafepointWait, b.SafepointWait) })
	return fmt.Sprintf("The longest time to safepoint, %s, was spent waiting for %s.", timespan(result.SecondsOf(worst.SafepointWait)), Plain(worst.Thread))
}
