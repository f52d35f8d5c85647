package mutator

import (
	"sync/atomic"

	"example.com/gclab/heap"
)

// MaxLength is the length of the longest array.
const MaxLength = 1<<40 - 1

// clearingStep is how much of a large array is zeroed between polls.
const clearingStep = 64 * heap.KiB

// New allocates an instance with nil and zero fields. It is a safepoint.
func (m *Mutator) New(class *heap.Class) Ref {
	return inlineRef(func() Ref {
		object := m.tlab.top
		end := object + heap.Address(class.Size())
		if invariants || uint64(end) > atomic.LoadUint64(&m.tlab.limit) {
			return m.allocateSlow(class.Header(), class.Size())
		}
		m.tlab.top = end
		object.SetHeader(class.Header())
		return Ref((object - m.barrier.Base) / heap.Address(heap.Word))
	})
}

//go:noinline
func (m *Mutator) allocateSlow(header heap.Header, size heap.Size) Ref {
	object, _ := m.obtain(shape{header: header, size: size})
	return m.ref(object)
}

// shape is the object that a slow path is allocating.
type shape struct {
	header    heap.Header
	size      heap.Size
	length    int
	formatted bool
}

// Format is for a collector that lets other threads walk the memory that its
// Allocate is about to return, for a request that is not for a TLAB. It makes the
// memory the object that it is going to be, with no reference in it.
//
// Until a reference array has been zeroed it poses as a primitive one, whose stale
// content no collector reads.
func (m *Mutator) Format(object heap.Address) {
	s := &m.allocating
	header := s.header
	if header.IsArray() {
		object.SetLength(s.length)
	} else {
		heap.SpanOf(object.Plus(heap.Word), s.size-heap.Word).Zero()
	}
	object.SetHeader(header.WithoutSlots())
	s.formatted = true
}

// NewRefArray allocates an array of nil references. It is a safepoint.
func (m *Mutator) NewRefArray(length int) Ref {
	return m.allocateArray(m.refArray, length)
}

// NewWordArray allocates an array of zero words. It is a safepoint.
func (m *Mutator) NewWordArray(length int) Ref {
	return m.allocateArray(heap.WordArrayHeader, length)
}

// NewByteArray allocates an array of zero bytes. It is a safepoint.
func (m *Mutator) NewByteArray(length int) Ref {
	return m.allocateArray(heap.ByteArrayHeader, length)
}

func (m *Mutator) allocateArray(header heap.Header, length int) Ref {
	return inlineRef(func() Ref {
		array := m.tlab.top
		end := array + heap.Address(header.ArraySize(length))
		if invariants || uint(length) > MaxLength || uint64(end) > atomic.LoadUint64(&m.tlab.limit) {
			return m.allocateArraySlow(header, length)
		}
		m.tlab.top = end
		array.SetLength(length)
		array.SetHeader(header)
		return Ref((array - m.barrier.Base) / heap.Address(heap.Word))
	})
}

//go:noinline
func (m *Mutator) allocateArraySlow(header heap.Header, length int) Ref {
	if uint(length) > MaxLength {
		panic(badIndex(length))
	}
	size := header.ArraySize(length)
	array, zeroed := m.obtain(shape{header: header, size: size, length: length})
	if !zeroed {
		array = m.clearArray(array, header, size)
	}
	array.SetHeader(header)
	return m.ref(array)
}

// clearArray zeroes a new array in steps, so that a huge one holds up no pause.
func (m *Mutator) clearArray(array heap.Address, header heap.Header, size heap.Size) heap.Address {
	frame := m.Enter()
	held := m.Hold(m.ref(array))
	for done := heap.ArrayBase; done < size; done += clearingStep {
		step := heap.SpanOf(array.Plus(done), min(clearingStep, size-done))
		if colour := m.barrier.NilColour; colour != 0 && header == heap.WideArrayHeader {
			step.FillWith(uint64(colour))
		} else {
			step.Zero()
		}
		m.touchAhead(step.End)
		m.Poll()
		array = m.Address(m.Get(held))
	}
	m.Leave(frame)
	return array
}
