package mutator

import (
	"example.com/gclab/heap"
)

// elementAt returns the address of element i in an array of elements of the given size.
func (m *Mutator) elementAt(array Ref, i int, size heap.Size) heap.Address {
	if array == Nil {
		panic(nilAccess{})
	}
	start := m.barrier.Base + heap.Address(array)*heap.Address(heap.Word)
	if uint(i) >= uint(start.Length()) {
		panic(badIndex(i))
	}
	return start + heap.Address(heap.ArrayBase) + heap.Address(i)*heap.Address(size)
}

// Length returns the length of an array of any type.
func (m *Mutator) Length(array Ref) int {
	if invariants {
		if array = m.unstamp(array); !array.at(m.barrier.Base).Header().IsArray() {
			throwf("%w: an instance was accessed as an array", ErrMisuse)
		}
	}
	return array.at(m.barrier.Base).Length()
}

// LoadElement reads an element of a reference array.
func (m *Mutator) LoadElement(array Ref, i int) Ref {
	if invariants {
		return m.stamp(m.load(askEachTime|ofElement, m.checked(array, heap.RefArrayClass), place(i)))
	}
	return m.load(askEachTime|ofElement, array, place(i))
}

// StoreElement writes an element of a reference array.
func (m *Mutator) StoreElement(array Ref, i int, value Ref) {
	if invariants {
		array, value = m.checked(array, heap.RefArrayClass), m.unstamp(value)
	}
	m.store(askEachTime|ofElement, array, place(i), value)
}

// WordElement reads an element of a word array.
func (m *Mutator) WordElement(array Ref, i int) uint64 {
	if invariants {
		array = m.checked(array, heap.WordArrayHeader.Class())
	}
	return *m.elementAt(array, i, heap.Word).Word()
}

// SetWordElement writes an element of a word array.
func (m *Mutator) SetWordElement(array Ref, i int, value uint64) {
	if invariants {
		array = m.checked(array, heap.WordArrayHeader.Class())
	}
	*m.elementAt(array, i, heap.Word).Word() = value
}

// ReadBytes fills into from a byte array, starting at element from.
func (m *Mutator) ReadBytes(array Ref, from int, into []byte) {
	copy(into, m.bytes(array, from, len(into)))
}

// WriteBytes copies data into a byte array, starting at element at.
func (m *Mutator) WriteBytes(array Ref, at int, data []byte) {
	copy(m.bytes(array, at, len(data)), data)
}

func (m *Mutator) bytes(array Ref, first, count int) []byte {
	return elements(m.checked(array, heap.ByteArrayHeader.Class()).at(m.barrier.Base), first, count).Bytes()
}

// elements returns the memory of count elements of an array of any type.
func elements(array heap.Address, first, count int) heap.Span {
	if length := array.Length(); first < 0 || count < 0 || count > length-first {
		throwf("%w: %d elements from %d, in an array of %d", ErrIndex, count, first, length)
	}
	size := array.Header().ElementSize()
	return heap.SpanOf(array.Plus(heap.ArrayBase+heap.Size(first)*size), heap.Size(count)*size)
}

// CopyElements copies count elements between two arrays of one type, or within
// one array, as if through a temporary copy.
func (m *Mutator) CopyElements(to Ref, toIndex int, from Ref, fromIndex, count int) {
	header := m.object(from).Header()
	if !header.IsArray() || m.object(to).Header().Class() != header.Class() {
		throwf("%w: elements can be copied only between arrays of one type", ErrMisuse)
	}
	target, source := elements(m.object(to), toIndex, count), elements(m.object(from), fromIndex, count)
	switch {
	case header.Kind() != heap.RefArray:
		copy(target.Bytes(), source.Bytes())
	case target.Start <= source.Start:
		for i := range count {
			m.StoreElement(to, toIndex+i, m.LoadElement(from, fromIndex+i))
		}
	default:
		for i := count - 1; i >= 0; i-- {
			m.StoreElement(to, toIndex+i, m.LoadElement(from, fromIndex+i))
		}
	}
}
