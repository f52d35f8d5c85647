package zgc_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestConformance(t *testing.T) { collectortest.Run(t, zgc.Design()) }

// start returns a heap in which only stalls and requests start cycles.
func start(t *testing.T, size heap.Size) *collectortest.Heap {
	t.Parallel()
	return collectortest.Start(t, zgc.Design(), collector.Config{Heap: size, Options: map[string]string{"zgc.director-interval": "0s"}})
}

func TestACycleHasThreePauses(t *testing.T) {
	t.Parallel()
	h := collectortest.StartUnverified(t, zgc.Design(), collector.Config{Heap: 16 * heap.MiB})
	h.Do(func(m *mutator.Mutator) { m.Collect(mutator.Cycle) })
	var names []string
	for _, e := range h.Events(metrics.Pause) {
		names = append(names, e.Name+": "+e.Cause)
	}
	want := "[Pause Mark Start: System.gc() Pause Mark End: System.gc() Pause Relocate Start: System.gc()]"
	h.Expect(fmt.Sprint(names) == want, "the pauses were %v", names)
}

func TestAMutatorMarksAndHealsDuringMarking(t *testing.T) {
	const length = 2000
	h := start(t, 32*heap.MiB)
	h.Do(func(m *mutator.Mutator) {
		list := h.Node.List(m, length, 3)
		finish := h.HoldCycle(m, collector.During("Concurrent Mark"))
		allocated := h.Count("allocated_bytes")
		collectortest.Churn(m, 8*heap.MiB)
		h.Expect(h.Count("allocated_bytes") > allocated, "the mutator made no progress")
		h.Expect(h.Node.IsList(m, m.Get(list), length), "the list changed")
		m.FlushCounters()
		healed, slow := h.Count("mutator_healed_slots"), h.Count("barrier_slow_loads")
		h.Expect(healed > length/2, "the mutator healed %d slots", healed)

		h.Node.IsList(m, m.Get(list), length)
		m.FlushCounters()
		h.Expect(h.Count("barrier_slow_loads") == slow, "healed slots took the slow path again")
		h.Expect(h.Count("concurrent_cycles") == 0, "the cycle was not held")
		finish()
	})
}

func TestAMutatorRelocatesWhatItLoads(t *testing.T) {
	const length = 3000
	h := start(t, 32*heap.MiB)
	h.Do(func(m *mutator.Mutator) {
		list := h.Node.List(m, length, 79)
		finish := h.HoldCycle(m, collector.Before("Concurrent Relocate"))
		h.Expect(h.Node.IsList(m, m.Get(list), length), "the list changed")
		finish()
		h.Expect(h.Used() <= 2*heap.MiB, "%v is in use for one page of live data", h.Used())
	})
	h.Expect(h.Count("mutator_relocated_objects") == length, "the mutator relocated %d objects", h.Count("mutator_relocated_objects"))
	h.Expect(h.Count("copied_bytes") == 0, "workers copied %d bytes that had already moved", h.Count("copied_bytes"))
}

func TestMutatorsAndWorkersMakeOneCopyOfEachObject(t *testing.T) {
	const length, mutators = 3000, 3
	h := start(t, 32*heap.MiB)
	n := h.Node
	h.Do(func(m *mutator.Mutator) {
		list := m.NewGlobal(m.Get(n.List(m, length, 79)))
		finish := h.HoldCycle(m, collector.Before("Concurrent Relocate"))
		var running []<-chan struct{}
		for range mutators {
			running = append(running, h.Go(func(m *mutator.Mutator) {
				for node := m.LoadGlobal(list); node != mutator.Nil; node = m.Load(node, n.Next) {
					m.AddWord(node, n.Value, 1<<32)
				}
			}))
		}
		finish()
		h.Await(m, running...)
		for node := m.LoadGlobal(list); node != mutator.Nil; node = m.Load(node, n.Next) {
			if got := m.Word(node, n.Value) >> 32; got != mutators {
				t.Fatalf("a node has %d of %d updates", got, mutators)
			}
		}
	})
	copied := h.Count("copied_bytes") + h.Count("mutator_relocated_bytes")
	h.Expect(copied == length*uint64(n.Class.Size()), "%d bytes were relocated for %d nodes", copied, length)
}

func TestAFullHeapStallsAndRelocatesInPlace(t *testing.T) {
	const length = 10_000
	h := start(t, 8*heap.MiB)
	h.Do(func(m *mutator.Mutator) {
		h.Expect(h.Node.IsList(m, m.Get(h.Node.List(m, length, 39)), length), "the list changed")
	})
	h.Expect(h.Count("in_place_relocations") > 0, "no page was relocated in place")
	h.Expect(len(h.Events(metrics.Stall)) > 0, "no stall was recorded")
}

func TestABarrierWithNoMemoryRelocatesThePageItself(t *testing.T) {
	const length = 6000 // with its garbage, just under four pages
	h := start(t, 8*heap.MiB)
	h.Do(func(m *mutator.Mutator) {
		list := h.Node.List(m, length, 39)
		finish := h.HoldCycle(m, collector.Before("Concurrent Relocate"))
		h.Expect(h.Node.IsList(m, m.Get(list), length), "the list changed")
		h.Expect(h.Count("in_place_relocations") > 0, "the mutator compacted no page")
		var recorded time.Duration
		for _, e := range h.Events(metrics.Stall) {
			if e.Name == collector.RelocationStall && e.Thread == m.Name() {
				recorded += e.Duration
			}
		}
		h.Expect(recorded > 0 && recorded == m.Waits().InBarrier, "%v of relocation stalls, and %v in barriers", recorded, m.Waits().InBarrier)
		finish()
	})
}

func TestMediumObjectsMoveAndLargeOnesStay(t *testing.T) {
	const mediumWords, largeWords = 40_000, 400_000
	h := start(t, 128*heap.MiB)
	h.Do(func(m *mutator.Mutator) {
		kept := []mutator.Local{m.Hold(m.NewWordArray(largeWords))}
		for i := range 60 {
			if array := m.NewWordArray(mediumWords); i%10 == 0 {
				kept = append(kept, m.Hold(array))
			}
		}
		for i, array := range kept {
			m.SetWordElement(m.Get(array), mediumWords-1, uint64(i))
		}
		m.Collect(mutator.Cycle)
		for i, array := range kept {
			h.Expect(m.WordElement(m.Get(array), mediumWords-1) == uint64(i), "array %d changed", i)
		}
	})
	want := 6 * uint64(heap.WordArrayHeader.ArraySize(mediumWords))
	h.Expect(h.Count("copied_bytes") == want, "%d bytes were relocated, want %d", h.Count("copied_bytes"), want)
}

// Every page has a little that is live and none is free. However many relocate, they must not keep a page each.
func TestASmallHeapIsCompactedWhateverTheWorkers(t *testing.T) {
	h := collectortest.Start(t, zgc.Design(), collector.Config{
		Heap: 16 * heap.MiB, Workers: 8, Options: map[string]string{"zgc.director-interval": "0s"}, Inject: map[string]string{"yield": "1"},
	})
	h.Do(func(m *mutator.Mutator) {
		for range 15 {
			h.Node.List(m, 100, 320)
		}
		m.Collect(mutator.Cycle)
		h.Expect(h.Used() <= 4*heap.MiB, "%v is in use", h.Used())
	})
}

func TestASurveyCountsAnObjectOnceWhileItHasTwoCopies(t *testing.T) {
	const length = 3000
	h := start(t, 32*heap.MiB)
	h.Do(func(m *mutator.Mutator) {
		list := h.Node.List(m, length, 79)
		finish := h.HoldCycle(m, collector.Before("Concurrent Relocate"))
		before := h.Live(m)
		h.Node.IsList(m, m.Get(list), length)
		after := h.Live(m)
		h.Expect(after == before, "%v was live, and %v once the mutator had copied it", before, after)
		finish()
	})
}

func TestTheLastAttemptCompactsWhateverTheFragmentationLimit(t *testing.T) {
	const length = 200_000
	for _, design := range []collector.Design{zgc.Design(), zgc.GenerationalDesign()} {
		options := map[string]string{}
		for _, option := range design.Options {
			if strings.HasSuffix(option.Name(), "-limit") {
				options[option.Name()] = "95"
			}
		}
		h := collectortest.StartUnverified(t, design, collector.Config{Heap: 24 * heap.MiB, Options: options})
		h.Do(func(m *mutator.Mutator) {
			h.Expect(h.Node.IsList(m, m.Get(h.Node.List(m, length, 7)), length), "the list changed")
		})
	}
}
