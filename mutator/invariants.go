package mutator

import "example.com/gclab/heap"

// In the invariants build a Ref carries, in its top bits, the epoch in which
// it was made. Elsewhere stamp, unstamp and checked do nothing.

const epochShift = 48

func (m *Mutator) expireRefs() {
	if invariants {
		m.epoch++
	}
}

// stamp hands a reference to the program.
func (m *Mutator) stamp(r Ref) Ref {
	if invariants && r != Nil {
		return r | Ref(m.epoch)<<epochShift
	}
	return r
}

// unstamp takes one back from the program.
func (m *Mutator) unstamp(r Ref) Ref {
	if !invariants || r == Nil {
		return r
	}
	if uint16(r>>epochShift) != m.epoch {
		throwf("%w: a Ref was kept across a safepoint; hold it in a Local", ErrMisuse)
	}
	return r & (1<<epochShift - 1)
}

// checked is unstamp for an object that must have the given class.
func (m *Mutator) checked(r Ref, want heap.ClassID) Ref {
	if r = m.unstamp(r); invariants && r != Nil {
		if found := r.at(m.barrier.Base).Header().Class(); found != want {
			throwf("%w: a %s was accessed as a %s", ErrMisuse, m.className(found), m.className(want))
		}
	}
	return r
}

func (m *Mutator) className(id heap.ClassID) string {
	class := m.world.classes.Lookup(id)
	if class == nil || id == heap.FillerClass {
		throwf("%w, in %s", ErrFreed, m.Name())
	}
	return class.Name()
}

func (m *Mutator) checkLocal(l Local) {
	if l.slot < m.stack.bottom || l.slot >= m.stack.top {
		throwf("%w: a Local was used outside its frame", ErrMisuse)
	}
}
