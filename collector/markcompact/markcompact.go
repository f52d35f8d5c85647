// Package markcompact is the textbook sliding collector. When the heap is full it
// marks what is live, and slides that down to the bottom in its old order.
//
// It can use the whole heap, never fragments, and allocates by bumping a
// pointer. The price is the longest pause: it passes over the live objects three times.
//
// Invariant, by the name that verification gives it:
//   - allocated: a reachable object lies below the top of the heap.
package markcompact

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/compact"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

const granule = 256 * heap.KiB

// Design returns the mark-compact collector.
func Design() collector.Design {
	return collector.Design{
		Name:           "markcompact",
		Summary:        "Textbook marking and sliding compaction",
		MinHeap:        heap.MiB,
		MaxHeap:        256 * heap.GiB,
		Pauses:         []string{collector.PauseFull},
		Causes:         []string{collector.AllocationFailure},
		Spaces:         []string{"heap"},
		Tests:          barrier.NoTests,
		CompressedRefs: true,
		SingleThreaded: true,
		New:            newMarkCompact,
	}
}

type markCompact struct {
	collector.Colourless
	allocate.FullOnly
	*allocate.Contiguous
	live heap.Size

	marker      *mark.Marker
	slider      *compact.Slider
	collections *metrics.Counter
}

func newMarkCompact(env *collector.Env) collector.Collector {
	size := env.Config().Heap.AlignDown(granule)
	arena := env.Memory.NewArena(size, size, granule)
	marks := mark.NewMarks(arena, granule, 1)
	c := &markCompact{
		Contiguous:  allocate.NewContiguous(env, arena, arena.Span),
		marker:      mark.NewMarker(mark.Config{Arena: arena, Marks: marks, Workers: 1, References: references.NewProcessor(env, 1)}),
		slider:      compact.NewSlider(arena, marks, compact.New(arena, marks.Bitmap, nil, 1)),
		collections: collector.FullCollections.In(env),
	}
	c.FullOnly = allocate.NewFullOnly(allocate.Ladder{
		Env:   env,
		Try:   c.TryAllocate,
		Usage: func() (live, free heap.Size) { return c.live, size - c.live },
	}, c.collect)
	env.World.ResizeTLABs(mutator.TLABBudget{Eden: size / 2, Largest: size / 8})
	return c
}

func (c *markCompact) collect(p *collector.Pause, cause string, clearSoft bool) {
	p.Name, p.Cause = collector.PauseFull, cause
	env, oldTop := c.Env, c.Space.Top
	env.World.RetireTLABs()

	// First pass: find the live objects.
	c.live = c.marker.MarkAll(p, env.World, c.Space.Span, clearSoft)
	// Second and third: work out where each will go, then move it and update its references.
	c.slider.Slide(p, env.World, []*allocate.Space{&c.Space}, 0)

	env.Freed(heap.Span{Start: c.Space.Top, End: oldTop})
	env.SetUsed(c.live)
	env.World.ResizeTLABs(mutator.TLABBudget{Eden: c.Space.Free(), Largest: c.Space.Size() / 8})
	c.collections.Inc()
}
