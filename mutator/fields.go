package mutator

import (
	"example.com/gclab/heap"
)

// at returns the address that lies as far into r, which must not be nil, as origin lies from the heap's base.
func (r Ref) at(origin heap.Address) heap.Address {
	if r == Nil {
		panic(nilAccess{})
	}
	return origin + heap.Address(r)*heap.Address(heap.Word)
}

// Load reads a reference field.
func (m *Mutator) Load(object Ref, f heap.RefField) Ref {
	if invariants {
		return m.stamp(m.load(askEachTime, m.checked(object, f.Class), place(f.Origin)))
	}
	return m.load(askEachTime, object, place(f.Origin))
}

// Store writes a reference field.
func (m *Mutator) Store(object Ref, f heap.RefField, value Ref) {
	if invariants {
		object, value = m.checked(object, f.Class), m.unstamp(value)
	}
	m.store(askEachTime, object, place(f.Origin), value)
}

// Word reads a primitive field.
func (m *Mutator) Word(object Ref, f heap.WordField) uint64 {
	if invariants {
		object = m.checked(object, f.Class)
	}
	return *object.at(f.Origin).Word()
}

// SetWord writes a primitive field.
func (m *Mutator) SetWord(object Ref, f heap.WordField, value uint64) {
	if invariants {
		object = m.checked(object, f.Class)
	}
	*object.at(f.Origin).Word() = value
}

// ClassOf returns an object's class.
func (m *Mutator) ClassOf(object Ref) *heap.Class {
	return m.world.classes.Lookup(m.object(object).Header().Class())
}
