package report

import (
	"fmt"
	"slices"

	"example.com/gclab/result"
)

// clearlyShorter is how many times shorter a tail must be for the conclusion to call it so.
const clearlyShorter = 2

// tailPercentile returns the highest that every column has the samples for, or false if one has no latencies.
func (s section) tailPercentile() (percentile, bool) {
	_, p99, p999, highest := percentiles()
	switch fewest := s.pools[ranked(s, func(p *result.Pool) int64 { return p.Latency.Count })[0]].Latency.Count; {
	case fewest < p99.needs:
		return highest, fewest > 0
	case fewest < p999.needs:
		return p99, true
	}
	return p999, true
}

func causeWords(cause result.Cause) string {
	switch cause {
	case result.InPause:
		return "pauses"
	case result.InStall:
		return "stalls"
	case result.InBarrier:
		return "barriers"
	case result.Descheduled:
		return "off its core"
	case result.InGoCollector:
		return "Go's collector"
	case result.InOperation:
		return "the operation"
	}
	return Plain(string(cause))
}

func wholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// tailRows split each column's tail by its causes.
func (s section) tailRows() []row {
	at, _ := s.tailPercentile()
	tails := map[*result.Pool]result.Tail{}
	for _, column := range s.columns() {
		tails[s.pools[column]] = s.pools[column].Tail(at.of(s.pools[column].Latency))
	}
	rows := []row{{"  Collector's share of tail", func(p *result.Pool) string {
		return either(len(tails[p]) == 0, absent, wholePercent(tails[p].Collector()))
	}}}
	for _, cause := range result.Causes() {
		rows = append(rows, row{"    " + causeWords(cause), func(p *result.Pool) string {
			return either(tails[p][cause] == 0, absent, wholePercent(tails[p].Share(cause)))
		}})
	}
	return rows
}

// onLatency gives each column's tail and says whose doing it is. It names a winner
// only if the next best owes its tail to something other than the machine.
func (g *grid) onLatency(s section) []string {
	at, measured := s.tailPercentile()
	if !measured {
		return nil
	}
	latency := func(p *result.Pool) result.Seconds { return at.of(p.Latency) }
	order := ranked(s, latency)
	var figures, shares, noisy []string
	tails := make([]result.Tail, len(order))
	for rank, column := range order {
		p, name := s.pools[column], g.names[column]
		caveats := phrase(either(p.Sustained(), "", "did not keep up"), either(p.Stalls.Count > 0, "stalled "+plural(p.Stalls.Count, "time"), ""))
		figures = append(figures, timespan(latency(p))+" under "+name+either(caveats == "", "", " ("+caveats+")"))
		if tails[rank] = p.Tail(latency(p)); len(tails[rank]) > 0 {
			shares = append(shares, wholePercent(tails[rank].Collector())+" under "+name)
		}
		if mostlyNoise(tails[rank]) {
			noisy = append(noisy, name)
		}
	}
	sentences := []string{fmt.Sprintf("At %s operations a second, %s latency was %s.", exactRate(s.rate), at.name, span(figures))}
	if len(shares) > 0 && len(shares) <= mostSideBySide {
		sentences = append(sentences, "The collector's share of that tail was "+list(shares)+".")
	}
	noise := "The machine's noise is most of the tail under " + either(len(noisy) > mostSideBySide, plural(len(noisy), "collector"), list(noisy))
	switch {
	case len(order) > 1 && mostlyNoise(tails[1]):
		return append(sentences, noise+", so these runs do not show which collector has the shorter one.")
	case len(noisy) > 0:
		sentences = append(sentences, noise+", so the collector's own is shorter than that.")
	}
	if len(order) > 1 && len(tails[1]) > 0 && (mostlyNoise(tails[0]) || clearlyShorter*latency(s.pools[order[0]]) <= latency(s.pools[order[1]])) {
		sentences = append(sentences, g.names[order[0]]+" has the "+either(len(order) > 2, "shortest", "shorter")+" tail.")
	}
	return sentences
}

func mostlyNoise(t result.Tail) bool { return t.Noise() > 0.5 }

// slowest lists a run's worst delays.
func slowest(r *result.Result) string {
	const shown = 5
	t := newTable(cells("Slowest delays", "at", "latency", "ops delayed", "cause"), 2, 3, 4)
	for _, d := range r.Slowest[:min(shown, len(r.Slowest))] {
		t.AppendRow(cells(Plain(d.Thread), timespan(d.Start), timespan(d.Seconds), count(d.Operations), causeWords(d.Cause)))
	}
	return either(t.Length() == 0, "", t.Render())
}

// placements says which runs had to share their cores, where that could pass for the collector's doing.
func placements(runs []*result.Result) (notes []string) {
	for _, alike := range groupBy(runs, func(r *result.Result) result.Placement { return r.Placement }) {
		timed := slices.ContainsFunc(alike, func(r *result.Result) bool { return r.Rate > 0 })
		var why string
		switch alike[0].Placement {
		case result.Taken:
			why = "another run held the cores. With --cores, each can have its own"
		case result.Unsupported:
			why = "this system does not allow it"
		case result.Crowded:
			why = either(timed, "mutators and collector threads outnumber the cores. Time off the core includes their turns", "")
		case result.InProgram:
			why = either(timed, "the heap shared a process and Go's scheduler with another program", "")
		case result.Bound:
		}
		if why != "" {
			which := either(len(alike) == len(runs), "", fmt.Sprintf(" in %d of %d runs", len(alike), len(runs)))
			notes = append(notes, "Mutators were not bound to cores"+which+": "+why+".")
		}
	}
	return notes
}
