package collectortest

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// dutyScenarios has one scenario for each duty that the comment on collector.Collector lists.
func dutyScenarios() []scenario {
	return []scenario{
		{name: "a collection retires the TLABs", run: tlabsAreRetired, reclaims: true},
		{name: "freed memory is passed to the environment", run: freedMemoryIsPoisoned, reclaims: true},
		{name: "the memory in use is reported", run: usedMemoryIsReported, reclaims: true},
	}
}

func tlabsAreRetired(h *Heap, m *mutator.Mutator) {
	requests := func() uint64 { return h.Count("tlab_refills") + h.Count("outside_tlab_allocations") }
	h.Node.New(m, 0)
	m.Collect(mutator.Full)
	before := requests()
	h.Node.New(m, 0)
	h.Expect(requests() > before, "a mutator kept its TLAB through a full collection: call World.RetireTLABs before freeing memory")
}

func freedMemoryIsPoisoned(h *Heap, m *mutator.Mutator) {
	const telltale = 0x7e11_7a1e_7e11_7a1e
	for _, c := range []struct {
		name         string
		count, words int
		aged         bool
	}{
		{"new small objects", 2000, 30, false},
		{"small objects that had survived collections", 2000, 30, true},
		{"large objects", 1, int(h.Size / 16 / heap.Word), true},
	} {
		holder := m.Hold(m.NewRefArray(c.count))
		for i := range c.count {
			array := m.NewWordArray(c.words)
			m.SetWordElement(array, c.words/2, telltale)
			m.StoreElement(m.Get(holder), i, array)
		}
		if c.aged {
			CollectAll(m)
		}
		places := make([]heap.Address, c.count)
		for i := range places {
			places[i] = m.Address(m.LoadElement(m.Get(holder), i)).Plus(heap.ArrayBase + heap.Size(c.words/2)*heap.Word)
		}
		m.Set(holder, mutator.Nil)
		CollectAll(m)
		intact := 0
		for _, place := range places {
			if place.LoadWord() == telltale {
				intact++
			}
		}
		// Some garbage may stay where it shares a line or a page with something live.
		h.Expect(intact <= c.count/2, "%d of %d dead %s can still be read: pass freed memory to Env.Freed", intact, c.count, c.name)
	}
}

func usedMemoryIsReported(h *Heap, m *mutator.Mutator) {
	const piece = 2 * heap.KiB
	live := scenarioHeap / 4
	holder := m.Hold(m.NewRefArray(int(live / piece)))
	for i := range int(live / piece) {
		array := m.NewByteArray(int(piece - heap.ArrayBase))
		m.StoreElement(m.Get(holder), i, array)
	}
	m.Collect(mutator.Full)
	full := h.Used()
	h.Expect(full >= live && full <= h.Size, "%v is live, but %v is said to be in use: report it to Env.SetUsed", live, full)
	m.Set(holder, mutator.Nil)
	m.Collect(mutator.Full)
	h.Expect(h.Used() <= full.Minus(live/2), "%v died, but the memory in use went from %v to %v: call Env.SetUsed in each collection", live, full, h.Used())
}
