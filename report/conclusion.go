package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/gclab/result"
	"example.com/gclab/stats"
)

// conclusion returns a sentence each on throughput, pauses and latency, as far as they were measured.
func (g *grid) conclusion() []string {
	first, last := g.sections[0], g.sections[len(g.sections)-1]
	if !g.sameWork {
		logged := slices.ContainsFunc(g.runs, func(r *result.Result) bool { return r.Log != nil })
		return present(either(logged, "A log does not say what work was done, so the table does not rank these collectors.",
			"These runs did different work, so the table does not rank their collectors."), either(logged, g.onPauses(), ""))
	}
	return present(append([]string{g.onThroughput(first), g.onPauses()}, g.onLatency(last)...)...)
}

// span lists a few ranked items, and of many gives only the two ends.
func span(items []string) string {
	if len(items) > mostSideBySide {
		return "between " + items[0] + " and " + items[len(items)-1]
	}
	return list(items)
}

// ranked returns a section's columns by a rising measure.
func ranked[T cmp.Ordered](s section, measure func(*result.Pool) T) []int {
	columns := s.columns()
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(measure(s.pools[a]), measure(s.pools[b])) })
	return columns
}

func (g *grid) onThroughput(s section) string {
	order := ranked(s, meanThroughput)
	slices.Reverse(order)
	best, worst := order[0], order[len(order)-1]
	if ratio, _ := s.pools[best].ThroughputOver(s.pools[worst]); ratio.Value < 1 {
		best, worst = worst, best // pairs can disagree with means that are close
	}
	against := func(column int) (stats.Ratio, bool) { return s.pools[best].ThroughputOver(s.pools[column]) }
	ratio, measured := against(worst)
	if s.rate != 0 || best == worst || !measured {
		return ""
	}
	sentence := fmt.Sprintf("%s did %s times as many operations a second as %s", g.names[best], figure(ratio.Value), g.names[worst])
	switch ratio.Verdict() {
	case stats.TooFewRepeats:
		return sentence + ", but without repeats that may be noise."
	case stats.NoClearDifference:
		return fmt.Sprintf("Throughput shows no clear difference between %s and %s (a ratio of %s, 95%% interval %s).",
			g.names[best], g.names[worst], figure(ratio.Value), interval(ratio.Estimate))
	default:
		sentence += " (95% interval " + interval(ratio.Estimate) + ")"
	}
	var level []string
	for _, column := range order {
		if ratio, ok := against(column); ok && column != best && ratio.Verdict() == stats.NoClearDifference {
			level = append(level, g.names[column])
		}
	}
	if len(level) > mostSideBySide {
		level = []string{plural(len(level), "other")}
	}
	return sentence + either(len(level) > 0, ", and shows no clear difference from "+list(level), "") + "."
}

// everyLoop returns a section in which each column has all its pauses and stalls summed up, at whatever rate.
func (g *grid) everyLoop() section {
	all := section{pools: make([]*result.Pool, len(g.labels))}
	add := func(to *result.Summary, s result.Summary) {
		to.Count, to.Total, to.Max = to.Count+s.Count, to.Total+s.Total, max(to.Max, s.Max)
	}
	for _, s := range g.sections {
		for _, column := range s.columns() {
			all.pools[column] = cmp.Or(all.pools[column], &result.Pool{})
			add(&all.pools[column].Pauses, s.pools[column].Pauses)
			add(&all.pools[column].Stalls, s.pools[column].Stalls)
		}
	}
	return all
}

func (g *grid) onPauses() string {
	s := g.everyLoop()
	var longest, never []string
	for _, column := range ranked(s, func(p *result.Pool) result.Seconds { return p.Pauses.Max }) {
		if pauses := s.pools[column].Pauses; pauses.Count > 0 {
			longest = append(longest, timespan(pauses.Max)+" under "+g.names[column])
		} else {
			never = append(never, g.names[column])
		}
	}
	sentence := "The longest pause was " + span(longest) + either(len(never) > 0, ", and "+list(never)+" never paused", "")
	if len(longest) == 0 {
		sentence = "Nothing paused, which a longer run or a smaller heap may change"
	}
	return sentence + g.onStalls(s) + "."
}

// onStalls returns what the sentence on pauses must add, if anything stalled.
func (g *grid) onStalls(s section) string {
	stalled := slices.DeleteFunc(ranked(s, func(p *result.Pool) result.Seconds { return -p.Stalls.Total }),
		func(column int) bool { return s.pools[column].Stalls.Count == 0 })
	if len(stalled) == 0 {
		return ""
	}
	worst := s.pools[stalled[0]].Stalls
	clause := fmt.Sprintf(", but %s also stalled mutators for %s in all and up to %s at a time, so pauses alone understate the time lost",
		g.names[stalled[0]], timespan(worst.Total), timespan(worst.Max))
	if others := stalled[1:]; len(others) > 0 {
		clause += ". " + either(len(others) == 1, g.names[others[0]], plural(len(others), "other")) + " stalled them for less"
	}
	return clause
}
