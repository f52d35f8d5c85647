package zgc

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// singleHooks are the slow paths of one thread.
type singleHooks struct {
	*single
	mutator.NoAttachment
	own *thread
}

// Flush implements mutator.Attachment.
func (z *singleHooks) Flush() { z.own.Flush() }

// flip makes another colour good, in a pause.
func (z *single) flip(good heap.Colour) {
	z.install(barrier.Plan{LoadBad: badUnless(good), Good: good}, z.good)
	z.good = good
}

func (z *single) healed() heap.Colour { return z.good }

// Load is the slow path of the load barrier: p has a bad colour.
//
// While marking, others may see the healed slot and pass it by before the marker
// has heard of its object. That is safe because Mark End flushes every log.
func (z *singleHooks) Load(_ *barrier.State, slot heap.Slot, p heap.Pointer) heap.Address {
	z.env.Jitter.Window()
	g, object := z.whole, p.Address()
	switch {
	case object == 0:
	case g.phase == relocating:
		if f := g.set.forwardingOf(object); f != nil {
			object = g.relocate(z.own, f, object)
		}
	case g.phase == marking:
		object = z.current(z.own, p)
		z.own.log(g, object)
	default:
		// After Mark End, only finalizers meet bad pointers, and those are already remapped.
	}
	z.healFor(z.own, slot, p, object.Coloured(z.good))
	return object
}

// LoadWeak is an ordinary load, which marks, until Mark End. From then until the
// references are processed it is too late to mark, so it gives nil for the doomed.
func (z *singleHooks) LoadWeak(_ *barrier.State, slot heap.Slot, p heap.Pointer, strength heap.Strength) heap.Address {
	z.env.Jitter.Window()
	switch {
	case p.Colour() == z.good:
		return p.Address()
	case !z.whole.resurrectionBlocked.Load():
		return z.Load(z.own.barrier, slot, p)
	}
	if object := z.current(z.own, p); z.whole.survives(object, strength) {
		return object
	}
	return 0
}

// staleForwarding returns the table that p must go through from Mark Start until the relocation set is reset, or nil.
//
// Addresses are reused while their old tables live, so only the colour can say:
// a pointer with the last cycle's mark has not been loaded since Relocate Start.
func (z *single) staleForwarding(p heap.Pointer) *forwarding {
	if p.Colour()&(remapped|z.markColour) != 0 || p.Address() == 0 {
		return nil
	}
	return z.whole.set.forwardingOf(p.Address())
}

func (z *single) current(_ *thread, p heap.Pointer) heap.Address {
	if f := z.staleForwarding(p); f != nil {
		return f.find(p.Address())
	}
	return p.Address()
}

// healForMarker is the load barrier for a batch of slots, with their forwarding entries prefetched.
func (z *single) healForMarker(_ *thread, slots []heap.Slot, targets []heap.Address) []heap.Address {
	// Most slots lead to pages that were not relocated, and need only their colour changed.
	set, good, forwarded := &z.whole.set, z.good, slots[:0]
	for _, slot := range slots {
		p := slot.Load()
		switch object := p.Address(); {
		case p.Colour() == good || object == 0:
		case set.forwardingOf(object) != nil:
			forwarded = append(forwarded, slot)
		default:
			slot.CompareAndSwap(p, object.Coloured(good))
			targets = append(targets, object)
		}
	}
	entries := targets[len(targets):]
	for _, slot := range forwarded {
		p := slot.Load()
		if f := z.staleForwarding(p); f != nil {
			entries = append(entries, f.locate(p.Address()))
		}
	}
	heap.Prefetch(entries)
	return z.healAs(good, forwarded, targets)
}

// healFinalizable remaps slots but leaves them bad, so that a mutator that does
// get at these objects marks them strongly as it goes.
func (z *single) healFinalizable(_ *thread, slots []heap.Slot, targets []heap.Address) []heap.Address {
	return z.healAs(z.good|onlyFinalizable, slots, targets)
}

func (z *single) healAs(colour heap.Colour, slots []heap.Slot, targets []heap.Address) []heap.Address {
	for _, slot := range slots {
		// Whoever made a pointer good has already given its object to the marker.
		if p := slot.Load(); p.Colour() != z.good && p.Address() != 0 {
			object := z.current(nil, p)
			z.heal(slot, p, object.Coloured(colour))
			targets = append(targets, object)
		}
	}
	return targets
}
