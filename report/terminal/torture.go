package terminal

import (
	"example.com/gclab/report/words"
)

// Tortured is what random programs made one collector do.
type Tortured struct {
	Collector       string
	Failed          bool
	Programs, Steps uint64
	// Counters are the heaps' counters, summed.
	Counters map[string]uint64
}

// Torture returns a table with a row for each collector that ran.
func Torture(all []Tortured) string {
	t := newTable(cells("Collector", "Programs", "Steps", "Young", "Mixed", "Cycles", "Full", "Verdict"), 2, 3, 4, 5, 6, 7)
	for _, r := range all {
		if c := r.Counters; r.Programs > 0 {
			t.AppendRow(cells(r.Collector, words.Count(r.Programs), words.Count(r.Steps), words.Count(c["young_collections"]),
				words.Count(c["mixed_collections"]), words.Count(c["concurrent_cycles"]), words.Count(c["full_collections"]), words.Either(r.Failed, "FAILED", "passed")))
		}
	}
	return paragraphs(t.Render())
}
