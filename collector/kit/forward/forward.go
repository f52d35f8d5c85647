// Package forward moves objects while other threads, mutators included, race to move the same ones.
//
// A thread copies first and then installs the forwarding header by compare-and-swap, so whoever
// reads that header finds a whole copy and never waits. A loser gives its copy back. A thread with
// no room forwards the object to itself by the same compare-and-swap, so that no other can copy it.
//
// Invariants:
//   - All threads agree on one place for an object, from the first Copy until [Release].
//   - Nobody writes to an object that may yet be copied, but for its identity hash. A load
//     barrier that calls [Copy] sees to that.
//   - The copy has any hash that the original was given.
package forward

import "example.com/gclab/heap"

// Allocator is one thread's memory for copies. It must not poll or wait for a collection.
type Allocator interface {
	// Allocate returns room for an object, or zero.
	Allocate(size heap.Size) heap.Address
	// Retract takes back what Allocate last returned.
	Retract(room heap.Span)
}

// Resolve returns an object's copy, or the object if it has none. It must not be nil.
func Resolve(object heap.Address) heap.Address { return placeOf(object, object.Header()) }

// Copy returns an object's one place, and copies it there if no thread has decided on one.
// If there is no room, that is where it was. Won is true for the one call that decided.
func Copy(object heap.Address, to Allocator) (current heap.Address, won bool) {
	header := object.Header()
	if decided(header) {
		return placeOf(object, header), false
	}
	size := header.SizeOf(object)
	duplicate := to.Allocate(size)
	if duplicate == 0 {
		return Keep(object)
	}
	copyBody(duplicate, object, size)
	// A failure that leaves the place undecided was a new hash, and only the header needs copying again.
	for ; !decided(header); header = object.Header() {
		duplicate.SetHeader(header)
		if object.CompareAndSwapHeader(header, heap.ForwardingTo(duplicate)) {
			return duplicate, true
		}
	}
	to.Retract(heap.SpanOf(duplicate, size))
	return placeOf(object, header), false
}

// Keep is Copy with no room: it forwards an object to itself, unless its place is decided.
// The winner must see to it that the object is released.
func Keep(object heap.Address) (current heap.Address, won bool) {
	for {
		header := object.Header()
		if decided(header) {
			return placeOf(object, header), false
		}
		if object.CompareAndSwapHeader(header, header.WithSelfForward()) {
			return object, true
		}
	}
}

// Release undoes an object's forwarding to itself, once no thread can try to copy it. Mutators may be running.
func Release(object heap.Address) {
	for released := false; !released; {
		header := object.Header()
		released = object.CompareAndSwapHeader(header, header.WithoutSelfForward())
	}
}

// Heal points a slot, from which p was read, at the current place of p's object.
// A slot that has changed meanwhile holds something newer, and is left alone.
func Heal(slot heap.Slot, p heap.Pointer, current heap.Address) (healed bool) {
	return current != p.Address() && slot.CompareAndSwap(p, current.Coloured(p.Colour()))
}

func decided(header heap.Header) bool { return header.Forwarded() || header.SelfForwarded() }

func placeOf(object heap.Address, header heap.Header) heap.Address {
	if header.Forwarded() {
		return header.Forwardee()
	}
	return object
}

// copyBody may race with writes to an object that another thread has just kept in place.
// That copy is sure to lose, so the race detector is kept from seeing it, as it would see a Move.
//
//go:norace
func copyBody(to, from heap.Address, size heap.Size) {
	if heap.PlainAccess {
		heap.Move(to.Plus(heap.Word), from.Plus(heap.Word), size-heap.Word)
		return
	}
	for offset := heap.Word; offset < size; offset += heap.Word {
		*to.Plus(offset).Word() = *from.Plus(offset).Word()
	}
}
