package zgc

import (
	"slices"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// finalizable is the second mark that an object can have: only a finalizer is
// known to reach it. That is traced during marking, because once Mark End has
// blocked resurrection, every object's fate must already be known.
type finalizable struct {
	marks  *mark.Marks
	marker *mark.Marker
	// traced counts, for each worker, the discovered final references that have been followed.
	traced []int
}

func (g *generation) initFinalizable(heal healer) {
	f, workers := &g.finalizable, len(g.workers)
	// A bare copy of the arena is not pre-touched, which leaves the bitmap uncommitted, since most programs have no finalizers.
	f.marks = mark.NewMarks(heap.Arena{Span: g.arena.Span, Memory: g.arena.Memory}, granule, workers)
	notStrong := func(own *thread, slots []heap.Slot, targets []heap.Address) []heap.Address {
		return slices.DeleteFunc(heal(own, slots, targets), g.marks.IsLive)
	}
	f.marker = mark.NewMarker(mark.Config{Arena: g.arena, Marks: f.marks, Workers: workers, Heal: g.asWorker(notStrong)})
	f.traced = make([]int, workers)
}

// finalsRemain reports whether marking has discovered final references that have not been followed.
func (g *generation) finalsRemain() bool {
	for i, traced := range g.finalizable.traced {
		if traced < len(g.references.List(i).Finals()) {
			return true
		}
	}
	return false
}

func (g *generation) markFinalizable(w *collector.Worker) {
	f := &g.finalizable
	if !g.finalsRemain() {
		return
	}
	for i := range f.traced {
		finals := g.references.List(i).Finals()
		for _, reference := range finals[f.traced[i]:] {
			slot := heap.Reference(reference).Referent()
			f.marker.Tracer(0).Scan(heap.Slots{First: slot, End: slot.Next()})
			w.Yield()
		}
		f.traced[i] = len(finals)
	}
	g.gang.Run(w, f.marker.Drain())
}

// survives reports, after Mark End, whether a reference of this strength keeps its referent.
func (g *generation) survives(object heap.Address, strength heap.Strength) bool {
	return g.marks.IsLive(object) || strength == heap.Phantom && g.finalizable.marks.IsLive(object)
}

// colours is what reference processing needs to know of a design's pointers.
type colours interface {
	// current returns the object that a non-nil pointer stands for, as the given thread.
	current(own *thread, p heap.Pointer) heap.Address
	// healed returns the colour that a repaired pointer gets.
	healed() heap.Colour
}

// processReferences runs beside the mutators. The handshake is needed because of this:
//
//	mutator                  collector
//	reads a dead referent
//	                         clears it, unblocks
//	sees no block, revives it
//
// A barrier never polls, so after the handshake none holds a pointer from before.
func (g *generation) processReferences(w *collector.Worker, design colours) {
	trace := markedTrace{g, design, w}
	g.references.Process(trace)
	w.Breakpoint(collector.During(g.prefix + referencePhase))
	w.Handshake(func(*mutator.Mutator) {})
	g.resurrectionBlocked.Store(false)
	for _, p := range g.markedPages {
		g.marks.Absorb(g.finalizable.marks, p.Span)
		w.Yield()
	}
	g.references.Publish(trace)
}

// markedTrace is finished marking as reference processing sees it.
type markedTrace struct {
	*generation
	design colours
	worker *collector.Worker
}

func (t markedTrace) Reached(slot heap.Slot, p heap.Pointer, strength heap.Strength) bool {
	object := t.design.current(t.workers[0].own, p)
	if !t.survives(object, strength) {
		return false
	}
	t.heal(slot, p, object.Coloured(t.design.healed()))
	return true
}

// Revive has nothing to trace: finalizable marking has been there.
func (t markedTrace) Revive(heap.Slot) {}

func (t markedTrace) Finish() {}

func (t markedTrace) Yield() heap.Colour {
	t.worker.Yield()
	return t.design.healed()
}
