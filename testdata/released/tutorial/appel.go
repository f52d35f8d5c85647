package main

import (
	"sync"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/compact"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

const (
	// granule is the unit of the side tables. The nursery starts on one.
	granule    = 64 * heap.KiB
	pauseYoung = "Pause Young"
)

var minNursery = collector.IntOption("appel.min-nursery-percent", 10, 1, 50,
	"Collect the whole heap once the nursery has shrunk below this share of it")

func appelDesign() collector.Design {
	return collector.Design{
		Name:           "appel",
		Summary:        "Two generations, a nursery of half the free memory, and a barrier that logs slots",
		MinHeap:        heap.MiB,
		MaxHeap:        256 * heap.GiB,
		Options:        []collector.Setting{minNursery},
		Pauses:         []string{pauseYoung, collector.PauseFull},
		Causes:         []string{collector.AllocationFailure},
		Spaces:         []string{"nursery", "old"},
		SingleThreaded: true,
		New:            newAppel,
	}
}

// appel gives the upper half of the free memory to the nursery, so that the
// lower half always has room for whatever survives.
//
//	| old objects | reserve | nursery |
type appel struct {
	collector.Colourless
	allocate.Ladder

	arena      heap.Arena
	zones      evacuate.Zones
	remembered *rememberedSlots
	evacuator  *evacuate.Evacuator
	marker     *mark.Marker
	slider     *compact.Slider
	minNursery heap.Size

	youngCount, fullCount, promoted *metrics.Counter

	// mu guards the spaces outside pauses. The reserve is the free part of old.
	mu           sync.Mutex
	old, nursery allocate.Space
}

func newAppel(env *collector.Env) collector.Collector {
	size := env.Config().Heap.AlignDown(granule)
	arena := env.Memory.NewArena(size, size, granule)
	zones, marks := evacuate.NewZones(arena, granule), mark.NewMarks(arena, granule, 1)
	weak := references.NewProcessor(env, 1)
	a := &appel{
		arena:      arena,
		zones:      zones,
		remembered: newRememberedSlots(env, arena, zones),
		marker:     mark.NewMarker(mark.Config{Arena: arena, Marks: marks, Workers: 1, References: weak}),
		slider:     compact.NewSlider(arena, marks, compact.New(arena, marks.Bitmap, nil, 1)),
		minNursery: size.Percent(minNursery.In(env.Config())),
		youngCount: collector.YoungCollections.In(env),
		fullCount:  collector.FullCollections.In(env),
		promoted:   collector.PromotedBytes.In(env),
		old:        allocate.NewSpace(arena.Span),
	}
	a.evacuator = evacuate.New(env, evacuate.Config{
		Arena: arena, Zones: zones, Spaces: evacuate.OneSpace{To: &a.old}, Workers: 1, References: weak, AlwaysFits: true,
	})
	a.Ladder = allocate.Ladder{
		Env:   env,
		Try:   a.tryAllocate,
		Minor: func(p *collector.Pause, _ mutator.Request) { a.collectYoung(p, collector.AllocationFailure) },
		Full:  func(p *collector.Pause, maximal bool) { a.collectFully(p, collector.AllocationFailure, maximal) },
		Usage: func() (live, free heap.Size) { return env.Used(), size - env.Used() },
	}
	a.startOver()
	return a
}

// divide makes an empty nursery of the upper half of the free memory.
func (a *appel) divide() {
	a.old.End = a.old.Top.Plus(a.arena.End.Since(a.old.Top) / 2).AlignUp(granule)
	a.nursery = allocate.NewSpace(heap.Span{Start: a.old.End, End: a.arena.End})
	a.zones.Set(a.old.Span, 0)
	a.zones.Set(a.nursery.Span, evacuate.Young|evacuate.Collected)
}

func (a *appel) tryAllocate(_ *mutator.Mutator, r mutator.Request) (span heap.Span, minorMayHelp bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	span = a.nursery.Allocate(r.Min, r.Want)
	if span.Empty() && a.nursery.Used().Empty() {
		// It is too large for the nursery. With nothing young, the boundary is free to move.
		a.old.End = a.arena.End
		span = a.old.Allocate(r.Min, r.Want)
		a.divide()
	}
	a.Env.SetUsed(a.old.Used().Size() + a.nursery.Used().Size())
	return span, !a.nursery.Used().Empty() && a.nursery.Size() >= a.minNursery
}

// Survey feeds the heap map of the report.
func (a *appel) Survey(extents []metrics.Extent) []metrics.Extent {
	a.mu.Lock()
	defer a.mu.Unlock()
	return append(extents, a.old.Extent("old", a.arena, 0), a.nursery.Extent("nursery", a.arena, 0))
}

// CheckObject holds each reachable object to being below the top of its space.
func (a *appel) CheckObject(object heap.Address) (heap.Span, error) {
	if a.nursery.Contains(object) {
		return a.nursery.CheckObject(object)
	}
	return a.old.CheckObject(object)
}

// CheckEdge holds the barrier to its promise.
func (a *appel) CheckEdge(slot heap.Slot, target heap.Address) error {
	return a.remembered.check(slot, target)
}
