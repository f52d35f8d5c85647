package g1_test

import (
	"slices"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// A reader of the events can tell that a cycle is over, wherever a full pause came.
func TestACycleEndsWithItsCleanupOrAnAbort(t *testing.T) {
	const cleanup, abort = "Concurrent Cleanup for Next Mark", "Concurrent Mark Abort"
	points := g1.Design().Points()
	for i, point := range points {
		t.Run(point.String(), func(t *testing.T) {
			want, cycles := abort, uint64(0)
			if i >= slices.Index(points, collector.Before(cleanup)) {
				want, cycles = cleanup, 1
			}
			h := start(t, 8*heap.MiB, nil)
			h.Do(func(m *mutator.Mutator) {
				finish := h.HoldCycle(m, point)
				m.Collect(mutator.Full)
				finish()
			})
			phases := h.Events(metrics.Concurrent)
			first, last := phases[0], phases[len(phases)-1]
			h.Expect(last.Name == want && last.Collection == first.Collection,
				"collection %d ended with %q of collection %d, want %q", first.Collection, last.Name, last.Collection, want)
			h.Expect(h.Count("concurrent_cycles") == cycles, "%d cycles were counted, want %d", h.Count("concurrent_cycles"), cycles)
		})
	}
}
