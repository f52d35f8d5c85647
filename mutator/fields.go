package mutator

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

type (
	loadBarrier  = func(*barrier.State, heap.Slot) heap.Address
	storeBarrier = func(*barrier.State, heap.Slot, heap.Address)
)

// object returns the address of r, which must not be nil.
func (r Ref) object() heap.Address {
	if r == Nil {
		panic(nilAccess{})
	}
	return heap.Address(r)
}

func (m *Mutator) load(slot heap.Address, load loadBarrier) Ref {
	if invariants {
		return m.ref(load(&m.barrier, heap.Slot(slot)))
	}
	return Ref(load(&m.barrier, heap.Slot(slot)))
}

func (m *Mutator) store(slot heap.Address, value Ref, store storeBarrier) {
	if invariants {
		value = Ref(m.address(value))
	}
	store(&m.barrier, heap.Slot(slot), heap.Address(value))
}

// Load reads a reference field.
func (m *Mutator) Load(object Ref, f heap.RefField) Ref {
	if invariants {
		return m.ref(m.barrier.Load(m.fieldSlot(object, f)))
	}
	return Ref(m.barrier.Load(heap.Slot(object.object() + f.Offset)))
}

// Store writes a reference field.
func (m *Mutator) Store(object Ref, f heap.RefField, value Ref) {
	if invariants {
		object = m.checked(object, f.Class)
	}
	m.store(object.object()+f.Offset, value, (*barrier.State).Store)
}

// Word reads a primitive field.
func (m *Mutator) Word(object Ref, f heap.WordField) uint64 {
	if invariants {
		object = m.checked(object, f.Class)
	}
	return *(object.object() + f.Offset).Word()
}

// SetWord writes a primitive field.
func (m *Mutator) SetWord(object Ref, f heap.WordField, value uint64) {
	if invariants {
		object = m.checked(object, f.Class)
	}
	*(object.object() + f.Offset).Word() = value
}

// ClassOf returns an object's class.
func (m *Mutator) ClassOf(object Ref) *heap.Class {
	return m.world.classes.Lookup(Ref(m.address(object)).object().Header().Class())
}
