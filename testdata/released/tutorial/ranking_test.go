package main

import (
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/g1"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// freedByOneMixedPause fills old regions that range from empty to two thirds live, and collects some.
func freedByOneMixedPause(t *testing.T, design collector.Design) (freed heap.Size) {
	const pieces, perRegion = 2048, 64
	options := map[string]string{"g1.region-size": "256k", "g1.pause-goal": "1h", "g1.waste-percent": "0"}
	h := collectortest.Start(t, design, collector.Config{Heap: 32 * heap.MiB, Workers: 1, Options: options})
	h.Do(func(m *mutator.Mutator) {
		table := m.Hold(m.NewRefArray(pieces))
		for i := range pieces {
			piece := m.NewByteArray(4000)
			m.StoreElement(m.Get(table), i, piece)
		}
		m.Collect(mutator.Full)
		for i := range pieces {
			if i%perRegion > i*perRegion/pieces*2/3 {
				m.StoreElement(m.Get(table), i, mutator.Nil)
			}
		}
		m.Collect(mutator.Cycle)
		m.Collect(mutator.Young) // Prepare Mixed
		before := h.Used()
		m.Collect(mutator.Young)
		freed = before.Minus(h.Used())
	})
	h.Expect(h.Count("mixed_collections") == 1, "%d mixed pauses ran, want 1", h.Count("mixed_collections"))
	return freed
}

func TestTheRankingChoosesTheRegions(t *testing.T) {
	fullestFirst := g1.DesignWith("g1-fullest", func(c g1.Candidate) float64 { return float64(c.Live) })
	if greedy, contrary := freedByOneMixedPause(t, greedyDesign()), freedByOneMixedPause(t, fullestFirst); greedy <= contrary {
		t.Errorf("the emptiest regions freed %v, and the fullest %v", greedy, contrary)
	}
}
