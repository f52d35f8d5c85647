package cms_test

import (
	"slices"
	"testing"

	"go.uber.org/goleak"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/cms"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestConformance(t *testing.T) { collectortest.Run(t, cms.Design()) }

func TestConformanceWithABusyOldGeneration(t *testing.T) {
	collectortest.Subject{Design: cms.Design(), Options: cms.Design().Variants[0]}.Run(t)
}

func TestADeadOldNodeKeepsAYoungChainAlive(t *testing.T) {
	collectortest.Subject{Design: cms.Design()}.ExpectNepotism(t)
}

// start returns a heap with 20 MiB of old, in which only requests start cycles.
func start(t *testing.T) *collectortest.Heap {
	t.Parallel()
	return collectortest.Start(t, cms.Design(), collector.Config{Heap: 30 * heap.MiB, Options: map[string]string{
		"cms.occupancy-only": "true", "cms.initiating-occupancy-percent": "100", "cms.max-tenuring-threshold": "0",
	}})
}

func expectFailures(h *collectortest.Heap, promotion, concurrentMode uint64, cause string) {
	h.T.Helper()
	p, c := h.Count("promotion_failures"), h.Count("concurrent_mode_failures")
	h.Expect(p == promotion && c == concurrentMode, "%d promotion and %d concurrent mode failures", p, c)
	h.Expect(slices.ContainsFunc(h.Events(metrics.Pause), func(e metrics.Event) bool {
		return e.Name == collector.PauseFull && e.Cause == cause
	}), "no full pause has the cause %q", cause)
}

func TestFragmentationFailsAPromotion(t *testing.T) {
	const pieces, piece = 300, 64 * heap.KiB
	h := start(t)
	h.Do(func(m *mutator.Mutator) {
		var held []mutator.Local
		for i := range pieces {
			if held = append(held, m.Hold(m.NewByteArray(int(piece)))); i%10 == 0 {
				m.Collect(mutator.Young)
			}
		}
		m.Collect(mutator.Full)
		for i := 0; i < pieces; i += 2 {
			m.Set(held[i], mutator.Nil)
		}
		m.Collect(mutator.Cycle)
		levels := h.Counters().Levels()
		h.Expect(levels["fragmented_bytes"] > uint64(9*heap.MiB) && levels["largest_free_block_bytes"] < uint64(2*heap.MiB), "%v", levels)

		m.Hold(m.NewByteArray(int(3 * heap.MiB)))
		m.Collect(mutator.Young)
	})
	expectFailures(h, 1, 0, "Promotion Failed")
}

func TestOldFillingDuringACycleIsAConcurrentModeFailure(t *testing.T) {
	h := start(t)
	h.Do(func(m *mutator.Mutator) {
		finish := h.HoldCycle(m, collector.During(collector.Marking))
		// Each is too large for eden, and the third for what is left of old.
		for range 3 {
			m.NewByteArray(int(9 * heap.MiB))
		}
		finish()
	})
	expectFailures(h, 0, 1, "Concurrent Mode Failure")
	h.Expect(h.Count("concurrent_cycles") == 0, "the cycle was not abandoned")
}

// What enters old during a cycle is black, so it outlives that cycle even if it dies at once.
func TestGarbageFloatsThroughOneCycle(t *testing.T) {
	for _, point := range []collector.Point{collector.During(collector.Marking), collector.Before("Concurrent Sweep")} {
		t.Run(point.String(), func(t *testing.T) {
			const size = heap.MiB
			h := start(t)
			h.Do(func(m *mutator.Mutator) {
				finish := h.HoldCycle(m, point)
				held := m.Hold(m.NewByteArray(int(size - heap.ArrayBase)))
				m.Collect(mutator.Young)
				m.Set(held, mutator.Nil)
				finish()
				h.Expect(h.Live(m) == size, "%v is left after the first cycle", h.Live(m))
				m.Collect(mutator.Cycle)
				floated := h.Counters().Levels()["floating_garbage_bytes"]
				h.Expect(h.Live(m) == 0 && floated == uint64(size), "%v is left, and %d bytes floated", h.Live(m), floated)
			})
		})
	}
}

// A young pause cleans the card that tells the marker of a store, and must still scan one that was precleaned.
func TestCardsServeBothTheMarkerAndYoungPauses(t *testing.T) {
	h := start(t)
	n := h.Node
	h.Do(func(m *mutator.Mutator) {
		black := m.Hold(n.New(m, 0))
		frame := m.Enter()
		weak := m.NewWeakGlobal(m.Get(n.List(m, 3, 0)))
		m.Collect(mutator.Full)
		m.Leave(frame)

		precleaned := h.HoldAt(collector.After("Concurrent Preclean"))
		marked := h.HoldAt(collector.After(collector.Marking))
		ended := h.Go(func(m *mutator.Mutator) { m.Collect(mutator.Cycle) })
		h.Await(m, marked.Reached())
		m.Store(m.Get(black), n.Next, m.LoadWeakGlobal(weak))
		m.Collect(mutator.Young)
		young := n.New(m, 1)
		m.Store(m.Get(black), n.Other, young)
		marked.Release()
		h.Await(m, precleaned.Reached())
		m.Collect(mutator.Young)
		precleaned.Release()
		h.Await(m, ended)
		h.Expect(n.IsList(m, m.Load(m.Get(black), n.Next), 3) && n.IsList(m, m.Load(m.Get(black), n.Other), 1), "a store was lost")
	})
}

// Finding the array behind each dirty card must not search back through all of it.
func TestRemarkRescansALargeArrayInOnePass(t *testing.T) {
	length := collectortest.Scaled(collectortest.Scaled(30_000_000))
	h := collectortest.StartUnverified(t, cms.Design(), collector.Config{Heap: max(30*heap.MiB, 2*heap.Size(length)*heap.Word), HugePages: true})
	h.Do(func(m *mutator.Mutator) {
		array, node := m.Hold(m.NewRefArray(length)), m.Hold(h.Node.New(m, 1))
		m.Collect(mutator.Full)
		finish := h.HoldCycle(m, collector.After("Concurrent Abortable Preclean"))
		for i := 0; i < length; i += 128 {
			m.StoreElement(m.Get(array), i, m.Get(node))
		}
		m.Set(node, mutator.Nil)
		finish()
		h.Expect(h.Node.IsList(m, m.LoadElement(m.Get(array), 0), 1) && h.Count("full_collections") == 1, "the node was lost")
	})
}

// Promotion runs no barrier, so every card of a promoted object must be rescanned, the last and partial one too.
func TestAPromotedArrayIsRescannedToItsEnd(t *testing.T) {
	const size = 8 * heap.KiB
	const length = int((size - heap.ArrayBase) / heap.Word)
	h := start(t)
	h.Do(func(m *mutator.Mutator) {
		frame := m.Enter()
		white := m.NewWeakGlobal(m.Get(h.Node.List(m, 3, 0)))
		m.Collect(mutator.Full)
		m.Leave(frame)
		// Old fills from its end, so after this the array will start and end in the middle of a card.
		m.Hold(m.NewByteArray(int(size + barrier.CardSize/2 - heap.ArrayBase)))

		finish := h.HoldCycle(m, collector.After(collector.Marking))
		array := m.Hold(m.NewRefArray(length))
		m.StoreElement(m.Get(array), length-1, m.LoadWeakGlobal(white))
		m.Collect(mutator.Young)
		finish()
		h.Expect(h.Node.IsList(m, m.LoadElement(m.Get(array), length-1), 3), "the last element's list was lost")
	})
}
