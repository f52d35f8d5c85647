package collectortest

import (
	"errors"
	"slices"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

func memoryScenarios() []scenario {
	return []scenario{
		{name: "a program carries on after running out of memory", run: carriesOnAfterOutOfMemory, reclaims: true},
		{name: "a survey accounts for the heap", run: surveyAccountsForTheHeap, reclaims: true},
		{name: "an object larger than the heap is refused", run: objectLargerThanHeap},
	}
}

// fill holds ever more data in list, until that throws.
func fill(h *Heap, m *mutator.Mutator, list mutator.Local) error {
	return m.Try(func() {
		for {
			h.Node.Push(m, list, 0)
			data := m.NewWordArray(2000)
			m.Store(m.Get(list), h.Node.Other, data)
		}
	})
}

func carriesOnAfterOutOfMemory(h *Heap, m *mutator.Mutator) {
	list := m.Hold(mutator.Nil)
	var full *mutator.OutOfMemoryError
	if err := fill(h, m, list); !errors.As(err, &full) {
		h.T.Fatalf("filling the heap threw %v", err)
	}
	h.Expect(full.Live > h.Size/4 && full.Live <= full.Capacity && full.Capacity <= h.Size, "implausible sizes: %v", full)
	m.Set(list, mutator.Nil)
	Churn(m, 3*h.Size)
	length := Scaled(50_000)
	h.Expect(h.Node.IsList(m, m.Get(h.Node.List(m, length, 0)), length), "a new list is wrong")
}

func objectLargerThanHeap(h *Heap, m *mutator.Mutator) {
	err := m.Try(func() { m.NewWordArray(int(h.Size / heap.Word)) })
	var full *mutator.OutOfMemoryError
	h.Expect(errors.As(err, &full) && full.Resource == mutator.HeapSpace && full.Requested > h.Size, "threw %v", err)
}

func surveyAccountsForTheHeap(h *Heap, m *mutator.Mutator) {
	const length = 3000
	h.Node.List(m, length, 50)
	m.Collect(mutator.Full)
	var extents []metrics.Extent
	m.Block(func() { extents = h.Survey(nil) })
	var live heap.Size
	for _, e := range extents {
		h.Expect(slices.Contains(h.Design.Spaces, e.Space) && e.Live <= e.Used && e.Used <= e.Size, "implausible: %+v", e)
		live += e.Live
	}
	want := length * h.Node.Class.Size()
	h.Expect(live >= want && live < 2*want, "the survey has %v live, of %v", live, want)
}
