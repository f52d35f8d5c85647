package collectortest

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/compact"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
)

// duty is the name of the call that does it.
type duty string

const (
	noDuty      duty = ""
	retireTLABs duty = "World.RetireTLABs"
	freed       duty = "Env.Freed"
	setUsed     duty = "Env.SetUsed"
)

// simple marks and compacts, and may neglect one duty. It calls neither ResizeTLABs nor Collected.
type simple struct {
	collector.Colourless
	allocate.FullOnly
	*allocate.Contiguous
	marker    *mark.Marker
	slider    *compact.Slider
	live      heap.Size
	neglected duty
}

func simpleDesign(neglected duty) collector.Design {
	return collector.Design{
		Name: "simple", MinHeap: heap.MiB, MaxHeap: heap.GiB, Tests: barrier.NoTests, SingleThreaded: true,
		Pauses: []string{collector.PauseFull}, Causes: []string{collector.AllocationFailure}, Spaces: []string{"heap"},
		New: func(env *collector.Env) collector.Collector { return newSimple(env, neglected) },
	}
}

func newSimple(env *collector.Env, neglected duty) *simple {
	const granule = 64 * heap.KiB
	size := env.Config().Heap
	arena := env.Memory.NewArena(size, size, granule)
	marks := mark.NewMarks(arena, granule, 1)
	c := &simple{Contiguous: allocate.NewContiguous(env, arena, arena.Span), neglected: neglected}
	c.marker = mark.NewMarker(mark.Config{Arena: arena, Marks: marks, Workers: 1, References: references.NewProcessor(env, 1)})
	c.slider = compact.NewSlider(arena, marks, compact.New(arena, marks.Bitmap, nil, 1))
	usage := func() (live, free heap.Size) { return c.live, size - c.live }
	c.FullOnly = allocate.NewFullOnly(allocate.Ladder{Env: env, Try: c.TryAllocate, Usage: usage}, c.collect)
	return c
}

func (c *simple) collect(p *collector.Pause, cause string, clearSoft bool) {
	p.Name, p.Cause = collector.PauseFull, cause
	used := c.Space.Used()
	if c.neglected != retireTLABs {
		c.Env.World.RetireTLABs()
	}
	c.live = c.marker.MarkAll(p, c.Env.World, c.Space.Span, clearSoft)
	c.slider.Slide(p, c.Env.World, []*allocate.Space{&c.Space}, 0)
	if c.neglected != freed {
		c.Env.Freed(heap.Span{Start: c.Space.Top, End: used.End})
	}
	if c.neglected != setUsed {
		c.Env.SetUsed(c.live)
	}
}
