package zgc

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// generationalHooks are the slow paths of one thread.
type generationalHooks struct {
	*generational
	mutator.NoAttachment
	own *thread
}

// Flush implements mutator.Attachment.
func (z *generationalHooks) Flush() { z.own.Flush() }

// flip changes the good colours, in a pause.
func (z *generational) flip(change func(*palette)) {
	stale := z.palette.remapped() | stackRoot
	change(&z.palette)
	z.install(z.palette.plan(), stale)
}

func (z *generational) healed() heap.Colour { return z.palette.remapped() | neverGood }

// staleForwarding returns the table that a pointer must go through, and whose it is, or nil.
//
// No pointer needs both. Old pages are chosen from those that existed at a major
// Mark Start, and that marking repairs every pointer that young relocation left.
// If both tables have the address, the old page came first and was reused.
func (z *generational) staleForwarding(p heap.Pointer) (*generation, *forwarding) {
	if p.Colour()&z.palette.currentOld == 0 {
		if f := z.old.set.forwardingOf(p.Address()); f != nil {
			return z.old, f
		}
	}
	if p.Colour()&z.palette.currentYoung == 0 {
		return z.young, z.young.set.forwardingOf(p.Address())
	}
	return nil, nil
}

func (z *generational) current(own *thread, p heap.Pointer) heap.Address {
	if g, f := z.staleForwarding(p); f != nil {
		return g.relocate(own, f, p.Address())
	}
	return p.Address()
}

// Load is the slow path of the load barrier, which only remaps. Only a stack's roots are marked here.
func (z *generationalHooks) Load(_ *barrier.State, slot heap.Slot, p heap.Pointer) heap.Address {
	z.env.Jitter.Window()
	if p.Address() == 0 {
		z.healFor(z.own, slot, p, heap.Pointer(neverGood))
		return 0
	}
	object := z.current(z.own, p)
	if p.Colour()&stackRoot == 0 {
		z.healFor(z.own, slot, p, object.Coloured(z.healed()))
	} else if z.young.phase == marking && (z.major || !z.pages.isOld(object)) {
		z.keepAlive(z.own, object)
	}
	return object
}

// keepAlive gives an object to its generation's marker, if that is running.
func (z *generational) keepAlive(own *thread, object heap.Address) {
	if !z.pages.isOld(object) {
		if z.young.phase == marking {
			own.log(z.young, object)
		}
	} else if z.old.phase == marking {
		own.log(z.old, object)
	}
}

// BeforeStore acts on the first store into a slot after a flip. It keeps the
// overwritten value in the snapshot, and remembers the slot if that is old. It
// needs no fence, since flips happen in pauses.
func (z *generationalHooks) BeforeStore(_ *barrier.State, slot heap.Slot, old heap.Pointer) {
	if old.Address() != 0 && (z.young.phase == marking || z.old.phase == marking) {
		z.keepAlive(z.own, z.current(z.own, old))
	}
	z.env.Jitter.Window()
	if z.arena.Contains(slot.Address()) && z.pages.isOld(slot.Address()) {
		z.remembered.add(slot)
	}
}

// LoadWeak adds a referent to the snapshot, or gives nil if it is too late for that.
func (z *generationalHooks) LoadWeak(_ *barrier.State, _ heap.Slot, p heap.Pointer, strength heap.Strength) heap.Address {
	z.env.Jitter.Window()
	object := z.current(z.own, p)
	if z.old.resurrectionBlocked.Load() && !z.old.survives(object, strength) {
		return 0
	}
	z.keepAlive(z.own, object)
	return object
}

// healForOld remaps a batch of slots and returns all their objects. The marker
// passes over those of the other generation, which are above its limits.
func (z *generational) healForOld(own *thread, slots []heap.Slot, targets []heap.Address) []heap.Address {
	bad, entries := z.palette.loadBad(), targets
	for _, slot := range slots {
		if p := slot.Load(); p.Colour()&bad != 0 && p.Address() != 0 {
			if _, f := z.staleForwarding(p); f != nil {
				entries = append(entries, f.locate(p.Address()))
			}
		}
	}
	heap.Prefetch(entries)
	for _, slot := range slots {
		p := slot.Load()
		object := p.Address()
		if object == 0 {
			continue
		}
		if p.Colour()&bad != 0 {
			object = z.current(own, p)
			z.heal(slot, p, object.Coloured(z.healed()))
		}
		targets = append(targets, object)
	}
	return targets
}

// healForYoung is healForOld that, in a major collection, also hands the old marker its roots.
func (z *generational) healForYoung(own *thread, slots []heap.Slot, targets []heap.Address) []heap.Address {
	targets = z.healForOld(own, slots, targets)
	if z.major {
		for _, object := range targets {
			if z.pages.isOld(object) {
				own.log(z.old, object)
			}
		}
	}
	return targets
}

// mayBeYoung reports whether the next young marking must see a non-nil pointer:
// it leads to a young object, or needs the young table before that is reset.
func (z *generational) mayBeYoung(p heap.Pointer) bool {
	g, f := z.staleForwarding(p)
	return f != nil && g == z.young || !z.pages.isOld(p.Address())
}
