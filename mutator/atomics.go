package mutator

import (
	"sync/atomic"

	"example.com/gclab/heap"
)

// ownedSlot is a slot, and the object that has it.
type ownedSlot struct {
	object heap.Address
	slot   heap.Slot
}

func (m *Mutator) fieldSlot(object Ref, f heap.RefField) ownedSlot {
	object = m.checked(object, f.Class)
	return ownedSlot{object.at(m.barrier.Base), m.barrier.SlotAt(object.at(f.Origin))}
}

func (m *Mutator) elementSlot(array Ref, i int) ownedSlot {
	array = m.checked(array, heap.RefArrayClass)
	return ownedSlot{array.at(m.barrier.Base), m.barrier.SlotAt(m.elementAt(array, i, m.barrier.SlotSize()))}
}

func (m *Mutator) swap(p ownedSlot, value Ref) Ref {
	return m.ref(m.barrier.Swap(p.object, p.slot, m.Address(value)))
}

func (m *Mutator) compareAndSwap(p ownedSlot, expected, value Ref) bool {
	return m.barrier.CompareAndSwap(p.object, p.slot, m.Address(expected), m.Address(value))
}

// Swap atomically writes a reference field and returns what it held.
func (m *Mutator) Swap(object Ref, f heap.RefField, value Ref) Ref {
	return m.swap(m.fieldSlot(object, f), value)
}

// SwapElement atomically writes an element of a reference array and returns what it held.
func (m *Mutator) SwapElement(array Ref, i int, value Ref) Ref {
	return m.swap(m.elementSlot(array, i), value)
}

// CompareAndSwap atomically writes a reference field if it holds expected.
func (m *Mutator) CompareAndSwap(object Ref, f heap.RefField, expected, value Ref) bool {
	return m.compareAndSwap(m.fieldSlot(object, f), expected, value)
}

// CompareAndSwapElement atomically writes an element of a reference array if it holds expected.
func (m *Mutator) CompareAndSwapElement(array Ref, i int, expected, value Ref) bool {
	return m.compareAndSwap(m.elementSlot(array, i), expected, value)
}

// AddWord atomically adds to a primitive field and returns the sum.
func (m *Mutator) AddWord(object Ref, f heap.WordField, delta uint64) uint64 {
	return atomic.AddUint64(m.checked(object, f.Class).at(f.Origin).Word(), delta)
}
