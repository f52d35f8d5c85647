package mark

import (
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/heap"
)

// Walk is what remains to be scanned of some memory whose objects, dead or
// alive, are all treated as roots. The zero Walk is done.
type Walk struct {
	rest heap.Span
	// object covers the start of rest.
	object heap.Address
}

// NewWalk returns a walk of memory that starts with an object.
func NewWalk(s heap.Span) Walk { return Walk{s, s.Start} }

// Done reports whether nothing remains.
func (w *Walk) Done() bool { return w.rest.Empty() }

// Advance greys what the next few objects of a walk refer to.
func (t *Tracer) Advance(w *Walk) {
	var slots []heap.Slot
	heap.SpanOf(w.rest.Start.Plus(offsets.Window), offsets.Window).Prefetch()
	slots, w.object = offsets.Slots(t.found[:0], w.rest.Take(offsets.Window), w.object)
	t.pushTargets(slots)
}

// Finish advances a walk to its end. It is for pauses, since it never yields.
func (t *Tracer) Finish(w *Walk) {
	for !w.Done() {
		t.Advance(w)
	}
}

// Rescan greys what the marked objects' slots in s refer to. The span is at most
// an offsets.Window, and straddler is the object that covers its first word.
func (t *Tracer) Rescan(s heap.Span, straddler heap.Address) {
	s.Prefetch()
	t.pushTargets(offsets.MarkedSlots(t.found[:0], s, straddler, s.End, t.bitmap))
}

func (t *Tracer) pushTargets(slots []heap.Slot) {
	for _, slot := range slots {
		if target := slot.Target(); target != 0 && target < *t.limits.At(target) {
			t.queue.Push(target)
		}
	}
}
