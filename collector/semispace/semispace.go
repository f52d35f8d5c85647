// Package semispace is the textbook copying collector. Objects are allocated in
// one half of the heap. When that is full, the live ones are copied to the other,
// and the halves change places.
//
// A pause costs in proportion to what is live, and garbage costs nothing. The
// price is half the memory, and copying long-lived objects again and again.
//
// Invariant, by the name that verification gives it:
//   - allocated: a reachable object lies below the top of the half in use.
package semispace

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

const granule = 64 * heap.KiB

// Design returns the semispace collector.
func Design() collector.Design {
	return collector.Design{
		Name:           "semispace",
		Summary:        "Textbook copying between two halves of the heap",
		MinHeap:        heap.MiB,
		MaxHeap:        heap.TiB,
		Pauses:         []string{collector.PauseFull},
		Causes:         []string{collector.AllocationFailure},
		Spaces:         []string{"heap"},
		Tests:          barrier.NoTests,
		CompressedRefs: true,
		SingleThreaded: true,
		HeapFactor:     2,
		New:            newSemispace,
	}
}

type semispace struct {
	collector.Colourless
	allocate.FullOnly
	// Contiguous has the half that mutators allocate in. Reserve is empty, except during a pause.
	*allocate.Contiguous
	reserve allocate.Space
	live    heap.Size

	// zones tells the evacuator which half to empty.
	zones               evacuate.Zones
	evacuator           *evacuate.Evacuator
	collections, copied *metrics.Counter
}

func newSemispace(env *collector.Env) collector.Collector {
	half := (env.Config().Heap / 2).AlignDown(granule)
	arena := env.Memory.NewArena(2*half, 2*half, granule)
	s := &semispace{
		Contiguous:  allocate.NewContiguous(env, arena, heap.SpanOf(arena.Start, half)),
		reserve:     allocate.NewSpace(heap.SpanOf(arena.Start.Plus(half), half)),
		zones:       evacuate.NewZones(arena, granule),
		collections: collector.FullCollections.In(env),
		copied:      collector.CopiedBytes.In(env),
	}
	s.FullOnly = allocate.NewFullOnly(allocate.Ladder{
		Env:   env,
		Try:   s.TryAllocate,
		Usage: func() (live, free heap.Size) { return s.live, half - s.live },
	}, s.collect)
	s.evacuator = evacuate.New(env, evacuate.Config{
		Arena: arena, Zones: s.zones, Spaces: evacuate.OneSpace{To: &s.reserve}, Workers: 1,
		References: references.NewProcessor(env, 1), AlwaysFits: true,
	})
	env.World.ResizeTLABs(mutator.TLABBudget{Eden: half, Largest: half / 8})
	return s
}

func (s *semispace) collect(p *collector.Pause, cause string, clearSoft bool) {
	p.Name, p.Cause = collector.PauseFull, cause
	env, from := s.Env, s.Space.Used()
	env.World.RetireTLABs()

	// Copy what the roots refer to, then what the copies refer to, until nothing is left.
	s.zones.Set(from, evacuate.Collected)
	s.evacuator.Begin(env.World, evacuate.Rules{ClearSoft: clearSoft})
	s.evacuator.Join(p.Leader()).Drain(p.Leader())
	s.live = s.evacuator.End().Copied()
	s.zones.Set(from, 0)

	// Whatever was not copied is garbage, and is never looked at.
	env.Freed(from)
	s.Space, s.reserve = s.reserve, allocate.NewSpace(s.Space.Span)

	env.SetUsed(s.live)
	env.Collected(s.reserve.Size() + s.Space.Used().Size())
	s.collections.Inc()
	s.copied.Add(uint64(s.live))
}
