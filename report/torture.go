package report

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
			t.AppendRow(cells(r.Collector, count(r.Programs), count(r.Steps), count(c["young_collections"]),
				count(c["mixed_collections"]), count(c["concurrent_cycles"]), count(c["full_collections"]), either(r.Failed, "FAILED", "passed")))
		}
	}
	return paragraphs(t.Render())
}
