package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
	"example.com/gclab/stats"
)

// Findings returns the conclusion, and the highest rate that meets the limit if there is one.
func (g *Grid) Findings(limit result.LatencyLimit) []string {
	return words.Present(append(g.conclusion(), g.onLimit(limit))...)
}

// conclusion returns a sentence each on throughput, pauses and latency, as far as they were measured.
func (g *Grid) conclusion() []string {
	first, last := g.Sections[0], g.Sections[len(g.Sections)-1]
	if !g.SameWork {
		logged := slices.ContainsFunc(g.runs, func(r *result.Result) bool { return r.Log != nil })
		return words.Present(words.Either(logged, "A log does not say what work was done, so the table does not rank these collectors.",
			"These runs did different work, so the table does not rank their collectors."), words.Either(logged, g.onPauses(), ""))
	}
	return words.Present(append([]string{g.onThroughput(first), g.onPauses()}, g.onLatency(last)...)...)
}

// span lists a few ranked items, and of many gives only the two ends.
func span(items []string) string {
	if len(items) > mostSideBySide {
		return "between " + items[0] + " and " + items[len(items)-1]
	}
	return words.Enumerate(items)
}

// ranked returns a section's columns by a rising measure.
func ranked[T cmp.Ordered](s Section, measure func(*result.Pool) T) []int {
	columns := s.Columns()
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(measure(s.Pools[a]), measure(s.Pools[b])) })
	return columns
}

func (g *Grid) onThroughput(s Section) string {
	order := ranked(s, meanThroughput)
	slices.Reverse(order)
	best, worst := order[0], order[len(order)-1]
	if ratio, _ := s.Pools[best].ThroughputOver(s.Pools[worst]); ratio.Value < 1 {
		best, worst = worst, best // pairs can disagree with means that are close
	}
	against := func(column int) (stats.Ratio, bool) { return s.Pools[best].ThroughputOver(s.Pools[column]) }
	ratio, measured := against(worst)
	if s.Rate != 0 || best == worst || !measured {
		return ""
	}
	sentence := fmt.Sprintf("%s did %s times as many operations a second as %s", g.Names[best], words.Number(ratio.Value), g.Names[worst])
	switch ratio.Verdict() {
	case stats.TooFewRepeats:
		return sentence + ", but without repeats that may be noise."
	case stats.NoClearDifference:
		return fmt.Sprintf("Throughput shows no clear difference between %s and %s (a ratio of %s, 95%% interval %s).",
			g.Names[best], g.Names[worst], words.Number(ratio.Value), interval(ratio.Estimate))
	default:
		sentence += " (95% interval " + interval(ratio.Estimate) + ")"
	}
	var level []string
	for _, column := range order {
		if ratio, ok := against(column); ok && column != best && ratio.Verdict() == stats.NoClearDifference {
			level = append(level, g.Names[column])
		}
	}
	if len(level) > mostSideBySide {
		level = []string{words.Plural(len(level), "other")}
	}
	return sentence + words.Either(len(level) > 0, ", and shows no clear difference from "+words.Enumerate(level), "") + "."
}

// everyLoop returns a section in which each column has all its pauses and stalls summed up, at whatever rate.
func (g *Grid) everyLoop() Section {
	all := Section{Pools: make([]*result.Pool, len(g.Labels))}
	add := func(to *result.Summary, s result.Summary) {
		to.Count, to.Total, to.Max = to.Count+s.Count, to.Total+s.Total, max(to.Max, s.Max)
	}
	for _, s := range g.Sections {
		for _, column := range s.Columns() {
			all.Pools[column] = cmp.Or(all.Pools[column], &result.Pool{})
			add(&all.Pools[column].Pauses, s.Pools[column].Pauses)
			add(&all.Pools[column].Stalls, s.Pools[column].Stalls)
		}
	}
	return all
}

func (g *Grid) onPauses() string {
	s := g.everyLoop()
	var longest, never []string
	for _, column := range ranked(s, func(p *result.Pool) result.Seconds { return p.Pauses.Max }) {
		if pauses := s.Pools[column].Pauses; pauses.Count > 0 {
			longest = append(longest, words.Timespan(pauses.Max)+" under "+g.Names[column])
		} else {
			never = append(never, g.Names[column])
		}
	}
	sentence := "The longest pause was " + span(longest) + words.Either(len(never) > 0, ", and "+words.Enumerate(never)+" never paused", "")
	if len(longest) == 0 {
		sentence = "Nothing paused, which a longer run or a smaller heap may change"
	}
	return sentence + g.onStalls(s) + "."
}

// onStalls returns what the sentence on pauses must add, if anything stalled.
func (g *Grid) onStalls(s Section) string {
	stalled := slices.DeleteFunc(ranked(s, func(p *result.Pool) result.Seconds { return -p.Stalls.Total }),
		func(column int) bool { return s.Pools[column].Stalls.Count == 0 })
	if len(stalled) == 0 {
		return ""
	}
	worst := s.Pools[stalled[0]].Stalls
	clause := fmt.Sprintf(", but %s also stalled mutators for %s in all and up to %s at a time, so pauses alone understate the time lost",
		g.Names[stalled[0]], words.Timespan(worst.Total), words.Timespan(worst.Max))
	if others := stalled[1:]; len(others) > 0 {
		clause += ". " + words.Either(len(others) == 1, g.Names[others[0]], words.Plural(len(others), "other")) + " stalled them for less"
	}
	return clause
}
