package evacuate

import (
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
)

// copiedTrace is a Copier as reference processing sees it, once all workers have drained.
type copiedTrace struct {
	references.InPause
	*Copier
}

func (t copiedTrace) Reached(slot heap.Slot, p heap.Pointer, _ heap.Strength) bool {
	c, object := t.Copier, p.Address()
	if zone := c.zones.Of(object); zone&Collected == 0 {
		return zone&Watched == 0
	}
	header := object.Header()
	if !header.Forwarded() {
		return header.SelfForwarded()
	}
	object = header.Forwardee()
	slot.SetTarget(object)
	if c.arena.Contains(slot.Address()) {
		c.note(slot, object, c.zones.Of(object))
	}
	return true
}

func (t copiedTrace) Revive(slot heap.Slot) { t.queue.Push(heap.Address(slot)) }

func (t copiedTrace) Finish() {
	for more := true; more; {
		more = t.step()
	}
}

// discover reports whether a reference that has just been copied need not keep its referent alive.
func (c *Copier) discover(r heap.Reference) bool {
	referent := r.Referent().Target()
	return referent != 0 && c.zones.Of(referent)&Collected != 0 && c.discovered.Discover(r)
}
