package mutator

import (
	"sync/atomic"

	"example.com/gclab/heap"
)

func (m *Mutator) fieldSlot(object Ref, f heap.RefField) heap.Slot {
	return heap.Slot(m.checked(object, f.Class).object() + f.Offset)
}

func (m *Mutator) elementSlot(array Ref, i int) heap.Slot {
	return heap.Slot(m.checked(array, heap.RefArrayHeader.Class()).element(i))
}

// Swap atomically writes a reference field and returns what it held.
func (m *Mutator) Swap(object Ref, f heap.RefField, value Ref) Ref {
	return m.ref(m.barrier.Swap(m.fieldSlot(object, f), m.address(value)))
}

// SwapElement atomically writes an element of a reference array and returns what it held.
func (m *Mutator) SwapElement(array Ref, i int, value Ref) Ref {
	return m.ref(m.barrier.Swap(m.elementSlot(array, i), m.address(value)))
}

// CompareAndSwap atomically writes a reference field if it holds expected.
func (m *Mutator) CompareAndSwap(object Ref, f heap.RefField, expected, value Ref) bool {
	return m.barrier.CompareAndSwap(m.fieldSlot(object, f), m.address(expected), m.address(value))
}

// CompareAndSwapElement atomically writes an element of a reference array if it holds expected.
func (m *Mutator) CompareAndSwapElement(array Ref, i int, expected, value Ref) bool {
	return m.barrier.CompareAndSwap(m.elementSlot(array, i), m.address(expected), m.address(value))
}

// AddWord atomically adds to a primitive field and returns the sum.
func (m *Mutator) AddWord(object Ref, f heap.WordField, delta uint64) uint64 {
	return atomic.AddUint64((m.checked(object, f.Class).object() + f.Offset).Word(), delta)
}
