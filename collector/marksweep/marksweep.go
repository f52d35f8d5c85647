// Package marksweep is the textbook collector that moves nothing. When no free
// block fits, it marks what is live, and puts all that lies between on free lists.
//
// Pauses are shorter than with compaction. The price is slower allocation, and
// fragmentation: there may be plenty of free memory, but no block that is large
// enough. With marksweep.compact-every it is mark-sweep-compact, which cures that.
//
// Invariant, by the name that verification gives it:
//   - allocated: a reachable object lies in the heap, and in no free block.
package marksweep

import (
	"sync"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/compact"
	"example.com/gclab/collector/kit/freelist"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

const (
	granule = 256 * heap.KiB
	// largestTLAB is small, since each live object in one splits a free block later.
	largestTLAB  = 64 * heap.KiB
	reserveShare = 4
)

var compactEvery = collector.IntOption("marksweep.compact-every", 0, 0, 1_000_000,
	"Compact in every Nth collection, and before running out of memory; 0 is never")

// Design returns the mark-sweep collector.
func Design() collector.Design {
	return collector.Design{
		Name:           "marksweep",
		Summary:        "Textbook marking and sweeping into free lists, with optional compaction",
		MinHeap:        heap.MiB,
		MaxHeap:        256 * heap.GiB,
		Options:        []collector.Setting{compactEvery},
		Variants:       []map[string]string{{compactEvery.Name(): "3"}},
		Pauses:         []string{collector.PauseFull},
		Causes:         []string{collector.AllocationFailure},
		Spaces:         []string{"heap"},
		Tests:          barrier.NoTests,
		CompressedRefs: true,
		SingleThreaded: true,
		HeapFactor:     2,
		New:            newMarkSweep,
	}
}

type markSweep struct {
	collector.Colourless
	allocate.FullOnly
	marker                   *mark.Marker
	sweep                    *freelist.Sweep
	slider                   *compact.Slider
	compactEvery             uint64
	collections, compactions *metrics.Counter

	mu    sync.Mutex
	space *freelist.Space
	live  heap.Size
	// reserve is the free memory at which small requests start a collection. They
	// take the smallest blocks first, so this keeps the largest for large objects.
	reserve heap.Size
}

func newMarkSweep(env *collector.Env) collector.Collector {
	size := env.Config().Heap.AlignDown(granule)
	arena := env.Memory.NewArena(size, size, granule)
	marks, space := mark.NewMarks(arena, granule, 1), freelist.New(arena, arena.Span, nil)
	c := &markSweep{
		marker:       mark.NewMarker(mark.Config{Arena: arena, Marks: marks, Workers: 1, References: references.NewProcessor(env, 1)}),
		sweep:        freelist.NewSweep(env, space, marks.Bitmap),
		slider:       compact.NewSlider(arena, marks, compact.New(arena, marks.Bitmap, nil, 1)),
		compactEvery: uint64(compactEvery.In(env.Config())),
		collections:  collector.FullCollections.In(env),
		compactions:  env.Counters.Counter("compactions", "Collections that compacted instead of sweeping."),
		space:        space,
		reserve:      size / reserveShare,
	}
	c.FullOnly = allocate.NewFullOnly(allocate.Ladder{
		Env:   env,
		Try:   c.tryAllocate,
		Usage: func() (live, free heap.Size) { return c.live, size - c.live },
	}, c.collect)
	env.World.ResizeTLABs(mutator.TLABBudget{Eden: size, Largest: largestTLAB})
	return c
}

func (c *markSweep) tryAllocate(_ *mutator.Mutator, r mutator.Request) (span heap.Span, minorMayHelp bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.Min <= largestTLAB && c.space.Free() < c.reserve {
		return heap.Span{}, false
	}
	span = c.space.Allocate(r.Min, r.Want)
	c.Env.SetUsed(c.space.Size() - c.space.Free())
	return span, false
}

func (c *markSweep) collect(p *collector.Pause, cause string, maximal bool) {
	p.Name, p.Cause = collector.PauseFull, cause
	env := c.Env
	env.World.RetireTLABs()
	c.collections.Inc()

	c.live = c.marker.MarkAll(p, env.World, c.space.Span, maximal)
	if c.compactEvery > 0 && (maximal || c.collections.Load()%c.compactEvery == 0) {
		c.compact(p)
	} else {
		c.sweep.All()
	}

	c.reserve = min(c.space.Size()/reserveShare, c.space.Free()/2)
	env.SetUsed(c.live)
}

// compact slides the marked objects down, which leaves one free block.
func (c *markSweep) compact(p *collector.Pause) {
	all := allocate.Space{Span: c.space.Span, Top: c.space.End}
	c.slider.Slide(p, c.Env.World, []*allocate.Space{&all}, 0)
	c.Env.Freed(heap.Span{Start: all.Top, End: all.End})
	c.space.Reset(all.Top)
	c.compactions.Inc()
}

func (c *markSweep) Survey(extents []metrics.Extent) []metrics.Extent {
	used := c.Env.Used()
	return append(extents, metrics.Extent{Space: "heap", Size: c.space.Size(), Used: used, Live: used})
}

func (c *markSweep) CheckObject(object heap.Address) (heap.Span, error) {
	return c.space.CheckObject(object)
}
