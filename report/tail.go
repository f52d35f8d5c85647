package report

import (
	"fmt"
	"slices"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// clearlyShorter is how many times shorter a tail must be for the conclusion to call it so.
const clearlyShorter = 2

// tailPercentile returns the highest that every column has the samples for, or false if one has no latencies.
func (s Section) tailPercentile() (percentile, bool) {
	_, p99, p999, highest := percentiles()
	switch fewest := s.Pools[ranked(s, func(p *result.Pool) int64 { return p.Latency.Count })[0]].Latency.Count; {
	case fewest < p99.needs:
		return highest, fewest > 0
	case fewest < p999.needs:
		return p99, true
	}
	return p999, true
}

// CauseWords names a cause of delays for a reader.
func CauseWords(cause result.Cause) string {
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
	return words.Plain(string(cause))
}

func wholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// tailRows split each column's tail by its causes.
func (s Section) tailRows() []row {
	at, _ := s.tailPercentile()
	tails := map[*result.Pool]result.Tail{}
	for _, column := range s.Columns() {
		tails[s.Pools[column]] = s.Pools[column].Tail(at.of(s.Pools[column].Latency))
	}
	rows := []row{{"  Collector's share of tail", func(p *result.Pool) string {
		return words.Either(len(tails[p]) == 0, words.Absent, wholePercent(tails[p].Collector()))
	}}}
	for _, cause := range result.Causes() {
		rows = append(rows, row{"    " + CauseWords(cause), func(p *result.Pool) string {
			return words.Either(tails[p][cause] == 0, words.Absent, wholePercent(tails[p].Share(cause)))
		}})
	}
	return rows
}

// onLatency gives each column's tail and says whose doing it is. It names a winner
// only if the next best owes its tail to something other than the machine.
func (g *Grid) onLatency(s Section) []string {
	at, measured := s.tailPercentile()
	if !measured {
		return nil
	}
	latency := func(p *result.Pool) result.Seconds { return at.of(p.Latency) }
	order := ranked(s, latency)
	var figures, shares, noisy []string
	tails := make([]result.Tail, len(order))
	for rank, column := range order {
		p, name := s.Pools[column], g.Names[column]
		caveats := words.Phrase(words.Either(p.Sustained(), "", "did not keep up"), words.Either(p.Stalls.Count > 0, "stalled "+words.Plural(p.Stalls.Count, "time"), ""))
		figures = append(figures, words.Timespan(latency(p))+" under "+name+words.Either(caveats == "", "", " ("+caveats+")"))
		if tails[rank] = p.Tail(latency(p)); len(tails[rank]) > 0 {
			shares = append(shares, wholePercent(tails[rank].Collector())+" under "+name)
		}
		if mostlyNoise(tails[rank]) {
			noisy = append(noisy, name)
		}
	}
	sentences := []string{fmt.Sprintf("At %s operations a second, %s latency was %s.", words.ExactRate(s.Rate), at.name, span(figures))}
	if len(shares) > 0 && len(shares) <= mostSideBySide {
		sentences = append(sentences, "The collector's share of that tail was "+words.Enumerate(shares)+".")
	}
	noise := "The machine's noise is most of the tail under " + words.Either(len(noisy) > mostSideBySide, words.Plural(len(noisy), "collector"), words.Enumerate(noisy))
	switch {
	case len(order) > 1 && mostlyNoise(tails[1]):
		return append(sentences, noise+", so these runs do not show which collector has the shorter one.")
	case len(noisy) > 0:
		sentences = append(sentences, noise+", so the collector's own is shorter than that.")
	}
	if len(order) > 1 && len(tails[1]) > 0 && (mostlyNoise(tails[0]) || clearlyShorter*latency(s.Pools[order[0]]) <= latency(s.Pools[order[1]])) {
		sentences = append(sentences, g.Names[order[0]]+" has the "+words.Either(len(order) > 2, "shortest", "shorter")+" tail.")
	}
	return sentences
}

func mostlyNoise(t result.Tail) bool { return t.Noise() > 0.5 }

// placements says which runs had to share their cores, where that could pass for the collector's doing.
func placements(runs []*result.Result) (notes []string) {
	for _, alike := range GroupBy(runs, func(r *result.Result) result.Placement { return r.Placement }) {
		timed := slices.ContainsFunc(alike, func(r *result.Result) bool { return r.Rate > 0 })
		var why string
		switch alike[0].Placement {
		case result.Taken:
			why = "another run held the cores. With --cores, each can have its own"
		case result.Unsupported:
			why = "this system does not allow it"
		case result.Crowded:
			why = words.Either(timed, "mutators and collector threads outnumber the cores. Time off the core includes their turns", "")
		case result.InProgram:
			why = words.Either(timed, "the heap shared a process and Go's scheduler with another program", "")
		case result.Bound:
		}
		if why != "" {
			which := words.Either(len(alike) == len(runs), "", fmt.Sprintf(" in %d of %d runs", len(alike), len(runs)))
			notes = append(notes, "Mutators were not bound to cores"+which+": "+why+".")
		}
	}
	return notes
}
