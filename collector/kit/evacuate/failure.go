package evacuate

import (
	"sync/atomic"

	"example.com/gclab/heap"
)

// fail forwards an object to itself, and has the trace go on from where it is.
func (c *Copier) fail(object heap.Address, zone Zone, header heap.Header) (heap.Address, heap.Slots) {
	if !object.CompareAndSwapHeader(header, header.WithSelfForward()) {
		return c.forward(object, zone)
	}
	if zone&Failed == 0 {
		atomic.OrUint32(c.zones.flags.At(object), uint32(Failed))
	}
	c.failed[cohortOf(header, zone)] += header.SizeOf(object)
	return object, c.adopt(object, header)
}

const walkAhead = 2 * heap.KiB

// Restore makes memory in which some objects failed to be copied walkable
// again. It calls kept for each of those, with its header restored, and gap for
// each stretch between them, which the caller must fill.
func Restore(s heap.Span, kept, gap func(heap.Span)) {
	dead, unfetched := s.Start, s
	for object := s.Start; object < s.End; {
		// Each header says where the next is, so only fetching all that lies ahead overlaps the misses.
		if unfetched.Start = max(unfetched.Start, object); unfetched.Start.Since(object) < walkAhead {
			unfetched.Take(walkAhead).Prefetch()
		}
		header := object.Header()
		if header.Forwarded() {
			object = object.Plus(header.Forwardee().ObjectSize())
			continue
		}
		span := heap.SpanOf(object, header.SizeOf(object))
		if header.SelfForwarded() {
			object.SetHeader(header.WithoutSelfForward())
			gap(heap.Span{Start: dead, End: object})
			kept(span)
			dead = span.End
		}
		object = span.End
	}
	gap(heap.Span{Start: dead, End: s.End})
}
