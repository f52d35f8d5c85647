package g1_test

import (
	"fmt"
	"testing"

	"go.uber.org/goleak"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/g1"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type options = map[string]string

func TestConformance(t *testing.T) { collectortest.Run(t, g1.Design()) }

func TestConformanceWithTheClassicBarrier(t *testing.T) {
	collectortest.Subject{Design: g1.Design(), Options: g1.Design().Variants[2]}.Run(t)
}

// Small regions and eager refinement bring out remembered sets, marking and mixed pauses.
func TestConformanceWithSmallRegions(t *testing.T) {
	collectortest.Subject{Design: g1.Design(), Options: g1.Design().Variants[0]}.Run(t)
}

func start(t *testing.T, size heap.Size, set options) *collectortest.Heap {
	t.Parallel()
	return collectortest.Start(t, g1.Design(), collector.Config{Heap: size, Options: set})
}

func expectCounts(h *collectortest.Heap, names ...string) {
	h.T.Helper()
	for _, name := range names {
		h.Expect(h.Count(name) > 0, "%s is zero", name)
	}
}

// sparseOld holds a list in old regions that are mostly garbage.
func sparseOld(h *collectortest.Heap, m *mutator.Mutator, length int) mutator.Local {
	n := h.Node
	list := m.Hold(mutator.Nil)
	for value := 1; value <= length; value++ {
		n.Push(m, list, uint64(value))
		ballast := m.NewWordArray(100)
		m.Store(m.Get(list), n.Other, ballast)
	}
	m.Collect(mutator.Full)
	for node := m.Get(list); node != mutator.Nil; node = m.Load(node, n.Next) {
		m.Store(node, n.Other, mutator.Nil)
	}
	return list
}

func TestMixedPausesFollowMarkingAndFreeOldRegions(t *testing.T) {
	h := start(t, 32*heap.MiB, options{"g1.region-size": "256k"})
	h.Do(func(m *mutator.Mutator) {
		list := sparseOld(h, m, 8000)
		before := h.Used()
		m.Collect(mutator.Cycle)
		for range 10 {
			m.Collect(mutator.Young)
		}
		h.Expect(h.Used() < before*6/10, "%v is in use after mixed pauses, of %v before", h.Used(), before)
		h.Expect(h.Node.IsList(m, m.Get(list), 8000), "the list changed")
	})
	expectCounts(h, "mixed_collections", "concurrent_cycles")

	var names []string
	for _, e := range h.Events(metrics.Pause) {
		if e.Name == "Pause Young (Concurrent Start)" || len(names) > 0 {
			names = append(names, e.Name)
		}
	}
	want := "[Pause Young (Concurrent Start) Pause Remark Pause Cleanup Pause Young (Prepare Mixed) Pause Young (Mixed)]"
	h.Expect(fmt.Sprint(names[:5]) == want, "the pauses were %v", names)
}

func TestMutatorsAndYoungPausesRunDuringMarking(t *testing.T) {
	h := start(t, 32*heap.MiB, nil)
	h.Do(func(m *mutator.Mutator) {
		list := sparseOld(h, m, 2000)
		finish := h.HoldCycle(m, collector.During("Concurrent Mark"))
		young, allocated := h.Count("young_collections"), h.Count("allocated_bytes")
		collectortest.Churn(m, 2*h.Size)
		h.Expect(h.Count("allocated_bytes")-allocated > uint64(h.Size), "the mutator made no progress")
		h.Expect(h.Count("young_collections") > young, "no young pause ran")
		h.Expect(h.Count("concurrent_cycles") == 0, "the cycle was not held")
		finish()
		h.Expect(h.Node.IsList(m, m.Get(list), 2000), "the list changed")
	})
	expectCounts(h, "concurrent_cycles")
}

func TestATightHeapFailsEvacuationAndCompacts(t *testing.T) {
	h := start(t, 8*heap.MiB, options{"g1.region-size": "256k", "g1.min-young-percent": "50"})
	params := workload.Params{Size: 6000, Ops: 15_000, Mutators: 1, Seed: 1}
	roomy := collectortest.StartUnverified(t, g1.Design(), collector.Config{Heap: 64 * heap.MiB})
	got, want := h.Checksum(workload.Ring(), params), roomy.Checksum(workload.Ring(), params)
	h.Expect(got == want, "checksum %016x, but %016x with room to spare", got, want)
	expectCounts(h, "evacuation_failures", "full_collections")
}

func TestRefinementFillsRememberedSets(t *testing.T) {
	h := start(t, 4*heap.MiB, options{
		"g1.barrier":     "classic", // whose mutators refine too, so that some refinement is certain
		"g1.region-size": "64k", "g1.max-young-percent": "10", "g1.refinement-percent": "0", "g1.max-tenuring-threshold": "0", "g1.card-buffer": "8",
	})
	h.Checksum(workload.Graph(), workload.Params{Size: 20_000, Ops: collectortest.Scaled[uint64](500_000), Mutators: 1, Seed: 1})
	expectCounts(h, "cards_dirtied", "cards_refined", "cards_scanned", "promoted_bytes")
}

func TestDeadHumongousArraysNeedNoFullCollection(t *testing.T) {
	h := start(t, 32*heap.MiB, nil)
	const half = int((heap.MiB/2 - heap.ArrayBase) / heap.Word)
	h.Do(func(m *mutator.Mutator) {
		holder := m.Hold(h.Node.New(m, 0))
		m.Collect(mutator.Full)
		for i := range 150 {
			array := m.NewWordArray(half - 1 + i%3)
			m.Store(m.Get(holder), h.Node.Other, array)
		}
	})
	h.Expect(h.Count("full_collections") == 1, "%d full collections, beside the one asked for", h.Count("full_collections")-1)
	h.Expect(h.Count("humongous_allocations") == 50, "%d arrays were humongous, want 50", h.Count("humongous_allocations"))
	wasted := h.Count("humongous_wasted_bytes")
	h.Expect(wasted == 50*uint64(heap.MiB/2-heap.Word), "%d bytes were reported wasted", wasted)
	expectCounts(h, "humongous_eager_reclaims")
}

// The holder is old and its card clean, so only the rebuild can find its pointer.
func TestACycleRestoresEagerReclaimAfterAFullPause(t *testing.T) {
	h := start(t, 32*heap.MiB, nil)
	h.Do(func(m *mutator.Mutator) {
		holder := m.Hold(h.Node.New(m, 0))
		array := m.NewWordArray(200_000)
		m.Store(m.Get(holder), h.Node.Other, array)
		m.Collect(mutator.Full)
		m.Collect(mutator.Cycle)
		m.Collect(mutator.Young)
		h.Expect(h.Count("humongous_eager_reclaims") == 0, "a reachable array was reclaimed")
		m.Store(m.Get(holder), h.Node.Other, mutator.Nil)
		m.Collect(mutator.Young)
		h.Expect(h.Count("humongous_eager_reclaims") == 1, "the dead array was not reclaimed")
	})
}

func TestOptionsThatDoNotGoTogetherAreRefused(t *testing.T) {
	for _, set := range []options{
		{"g1.region-size": "32m"},
		{"g1.min-young-percent": "70"},
		{"g1.pause-goal": "20"},
		{"g1.pause-goal": "0s"},
		{"zgc.proactive": "true"},
	} {
		if err := g1.Design().Check(collector.Config{Heap: 64 * heap.MiB, Options: set}); err == nil {
			t.Errorf("%v was accepted", set)
		}
	}
}
