package mutator

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

// element returns the address of element i in an array of references or words.
func (r Ref) element(i int) heap.Address {
	if r == Nil {
		panic(nilAccess{})
	}
	if uint(i) >= uint(heap.Address(r).Length()) {
		panic(badIndex(i))
	}
	return heap.Address(r) + heap.Address(heap.ArrayBase) + heap.Address(i)*heap.Address(heap.Word)
}

func (r Ref) at(i int, element func(Ref, int) heap.Address) heap.Address { return element(r, i) }

// Length returns the length of an array of any type.
func (m *Mutator) Length(array Ref) int {
	if invariants {
		if array = Ref(m.address(array)); !array.object().Header().IsArray() {
			throwf("%w: an instance was accessed as an array", ErrMisuse)
		}
	}
	return array.object().Length()
}

// LoadElement reads an element of a reference array.
func (m *Mutator) LoadElement(array Ref, i int) Ref {
	if invariants {
		array = m.checked(array, heap.RefArrayHeader.Class())
	}
	return m.load(array.at(i, Ref.element), (*barrier.State).Load)
}

// StoreElement writes an element of a reference array.
func (m *Mutator) StoreElement(array Ref, i int, value Ref) {
	if invariants {
		array = m.checked(array, heap.RefArrayHeader.Class())
	}
	m.store(array.at(i, Ref.element), value, (*barrier.State).Store)
}

// WordElement reads an element of a word array.
func (m *Mutator) WordElement(array Ref, i int) uint64 {
	if invariants {
		array = m.checked(array, heap.WordArrayHeader.Class())
	}
	return *array.element(i).Word()
}

// SetWordElement writes an element of a word array.
func (m *Mutator) SetWordElement(array Ref, i int, value uint64) {
	if invariants {
		array = m.checked(array, heap.WordArrayHeader.Class())
	}
	*array.element(i).Word() = value
}

// ReadBytes fills into from a byte array, starting at element from.
func (m *Mutator) ReadBytes(array Ref, from int, into []byte) {
	copy(into, m.checked(array, heap.ByteArrayHeader.Class()).elements(from, len(into)).Bytes())
}

// WriteBytes copies data into a byte array, starting at element at.
func (m *Mutator) WriteBytes(array Ref, at int, data []byte) {
	copy(m.checked(array, heap.ByteArrayHeader.Class()).elements(at, len(data)).Bytes(), data)
}

// elements returns the memory of count elements of an array of any type.
func (r Ref) elements(first, count int) heap.Span {
	array := r.object()
	if length := array.Length(); first < 0 || count < 0 || count > length-first {
		throwf("%w: %d elements from %d, in an array of %d", ErrIndex, count, first, length)
	}
	size := array.Header().ElementSize()
	return heap.SpanOf(array.Plus(heap.ArrayBase+heap.Size(first)*size), heap.Size(count)*size)
}

// CopyElements copies count elements between two arrays of one type, or within
// one array, as if through a temporary copy.
func (m *Mutator) CopyElements(to Ref, toIndex int, from Ref, fromIndex, count int) {
	to, from = Ref(m.address(to)), Ref(m.address(from))
	header := from.object().Header()
	if !header.IsArray() || to.object().Header().Class() != header.Class() {
		throwf("%w: elements can be copied only between arrays of one type", ErrMisuse)
	}
	target, source := to.elements(toIndex, count), from.elements(fromIndex, count)
	if header.Kind() == heap.RefArray {
		m.barrier.Copy(target.Slots(), source.Slots())
	} else {
		copy(target.Bytes(), source.Bytes())
	}
}
