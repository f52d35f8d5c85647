package custom

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Objects are arrays, of data or of references, since those come in any size.
// A table's slot always holds the same kind, so nothing need ask an object what it is.
const (
	arrayOverhead = 2 * heap.Word
	// fanOut is the most references that an object uses. Its other slots stay nil.
	fanOut = 4
)

func lengthOf(size heap.Size) int { return int((size.AlignUp(heap.Word) - arrayOverhead) / heap.Word) }

func sizeOf(length int) heap.Size { return arrayOverhead + heap.Size(length)*heap.Word }

// newHolder makes an array of references that is as large as data of this length. A file gives
// sizes in bytes, so where references are compressed it has twice the slots, and uses the first half.
func newHolder(m *mutator.Mutator, length int) mutator.Ref {
	if m.ReferenceSize() < heap.Word {
		length *= 2
	}
	return m.NewRefArray(length)
}

// holderLength returns the length that a holder was made for.
func holderLength(m *mutator.Mutator, holder mutator.Ref) int {
	return m.Length(holder) * int(m.ReferenceSize()) / int(heap.Word)
}

// newData stamps both ends, so that a short or torn copy changes the checksum.
func newData(m *mutator.Mutator, length int, stamp uint64) mutator.Ref {
	data := m.NewWordArray(length)
	m.SetWordElement(data, 0, stamp)
	m.SetWordElement(data, length-1, stamp)
	return data
}

func digestData(m *mutator.Mutator, data mutator.Ref) uint64 {
	if data == mutator.Nil {
		return 0
	}
	length := m.Length(data)
	return mix(length, m.WordElement(data, 0), m.WordElement(data, length-1))
}

func mix(length int, first, last uint64) uint64 { return uint64(length) + first + 2*last }

// holds reports whether a slot is for an object with references. Multiples of the
// golden ratio spread such slots evenly through any stretch of a table.
func (m *model) holds(slot int) bool { return m.pointers.met(uint32(slot) * 0x9E3779B9) }

// newKept makes an object for a slot. Any references lead to the data in context.
func newKept[P mutator.Path](m *model, mu mutator.Fast[P], slot, length int, stamp uint64, context mutator.Local) mutator.Ref {
	if !m.holds(slot) {
		return newData(mu.Plain(), length, stamp)
	}
	holder := newHolder(mu.Plain(), length)
	for i := range min(length, fanOut) {
		mu.StoreElement(holder, i, mu.Get(context))
	}
	return holder
}

func digestKept[P mutator.Path](m *model, mu mutator.Fast[P], slot int, object mutator.Ref) uint64 {
	if object != mutator.Nil && m.holds(slot) {
		return uint64(holderLength(mu.Plain(), object)) + digestData(mu.Plain(), mu.LoadElement(object, 0))
	}
	return digestData(mu.Plain(), object)
}
