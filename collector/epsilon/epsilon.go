// Package epsilon never collects. It has no barrier and no pause, so it shows
// what allocation alone costs, and it is the least that a collector can be.
//
// Invariant, by the name that verification gives it:
//   - allocated: every object lies below the top of the heap.
package epsilon

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

const largestTLAB = 4 * heap.MiB

// Design returns Epsilon.
func Design() collector.Design {
	return collector.Design{
		Name:           "epsilon",
		Summary:        "Never collects: the baseline for the cost of barriers and allocation",
		MinHeap:        heap.MiB,
		MaxHeap:        4 * heap.TiB,
		Spaces:         []string{"heap"},
		Tests:          barrier.NoTests,
		CompressedRefs: true,
		SingleThreaded: true,
		HeapFactor:     16,
		Leaks:          func(collector.Config) bool { return true },
		New:            newEpsilon,
	}
}

type epsilon struct {
	collector.Colourless
	*allocate.Contiguous
	env *collector.Env
}

func newEpsilon(env *collector.Env) collector.Collector {
	size := env.Config().Heap.AlignDown(heap.Word)
	arena := env.Memory.NewArena(size, size, heap.Word)
	env.World.ResizeTLABs(mutator.TLABBudget{Eden: size, Largest: largestTLAB})
	return &epsilon{Contiguous: allocate.NewContiguous(env, arena, arena.Span), env: env}
}

func (e *epsilon) Allocate(m *mutator.Mutator, r mutator.Request) (heap.Span, error) {
	span, _ := e.TryAllocate(m, r)
	if span.Empty() {
		return span, &mutator.OutOfMemoryError{Resource: mutator.HeapSpace, Requested: r.Min, Live: e.env.Used(), Capacity: e.Space.Size()}
	}
	return span, nil
}

func (e *epsilon) Collect(*mutator.Mutator, mutator.Collection) {}
