package heap

import "sync/atomic"

// Slot is the location of a reference: a field, an element or a global root.
//
// It is that address, plus one if the slot is narrow, so one collector's code serves both widths.
// To keep a slot in a log or queue of addresses, convert it, and convert it back.
type Slot Address

const narrowSlot Slot = 1

// Address returns where the slot itself is.
func (s Slot) Address() Address { return Address(s &^ narrowSlot) }

// Size returns the bytes that the slot takes.
func (s Slot) Size() Size { return Word - Size(s&narrowSlot)*(Word/2) }

// Next returns the slot that follows s.
func (s Slot) Next() Slot { return s + Slot(s.Size()) }

// Ref reads the slot with acquire ordering, for [Format.Object]. Unlike Target, it has no branch on nil.
func (s Slot) Ref() Ref {
	if s&narrowSlot != 0 {
		return Ref(Address(s - narrowSlot).LoadHalf())
	}
	return Ref(Address(s).LoadWord() >> RefShift)
}

// Target reads the slot with acquire ordering, and drops any colour.
func (s Slot) Target() Address {
	if s&narrowSlot != 0 {
		return s.decode(Address(s - narrowSlot).LoadHalf())
	}
	return Address(Address(s).LoadWord() >> colourBits)
}

func (s Slot) decode(r uint32) (object Address) {
	if r != 0 {
		object = Address(s)&^Address(Window-1) + Address(r)<<wordBits
	}
	return object
}

// SetTarget writes the slot with release ordering, and no colour.
func (s Slot) SetTarget(object Address) {
	if s&narrowSlot != 0 {
		Address(s - narrowSlot).StoreHalf(uint32(object >> wordBits))
	} else {
		Address(s).StoreWord(uint64(object) << colourBits)
	}
}

// Load reads the slot with acquire ordering.
func (s Slot) Load() Pointer {
	if s&narrowSlot != 0 {
		return Pointer(s.decode(Address(s-narrowSlot).LoadHalf())) << colourBits
	}
	return Pointer(Address(s).LoadWord())
}

// Store writes the slot with release ordering.
func (s Slot) Store(p Pointer) {
	if s&narrowSlot != 0 {
		Address(s - narrowSlot).StoreHalf(uint32(p >> RefShift))
	} else {
		Address(s).StoreWord(uint64(p))
	}
}

// CompareAndSwap replaces old with p atomically, as a full fence.
func (s Slot) CompareAndSwap(old, p Pointer) bool {
	if s&narrowSlot != 0 {
		return atomic.CompareAndSwapUint32(s.Address().Half(), uint32(old>>RefShift), uint32(p>>RefShift))
	}
	return atomic.CompareAndSwapUint64(Address(s).Word(), uint64(old), uint64(p))
}

// Swap replaces the slot's content with p atomically, as a full fence, and returns it.
func (s Slot) Swap(p Pointer) Pointer {
	if s&narrowSlot != 0 {
		return s.decode(atomic.SwapUint32(s.Address().Half(), uint32(p>>RefShift))).Coloured(0)
	}
	return Pointer(atomic.SwapUint64(Address(s).Word(), uint64(p)))
}

func (s Slot) String() string { return s.Address().String() }

// Slots is the run of slots from First up to, but not including, End.
type Slots struct{ First, End Slot }

// Len returns the number of slots.
func (s Slots) Len() int { return int(s.Size() >> (wordBits - s.First&narrowSlot)) }

// Size returns the bytes that they take.
func (s Slots) Size() Size { return Size(s.End - s.First) }

// At returns slot i of the run.
func (s Slots) At(i int) Slot { return s.First + Slot(i)*Slot(s.First.Size()) }

// Take removes up to size bytes of slots from the front of s and returns them.
func (s *Slots) Take(size Size) Slots {
	front := Slots{s.First, s.First + Slot(min(size, s.Size()))}
	s.First = front.End
	return front
}

// Within returns the slots that lie in span. If none does, First is not below End.
func (s Slots) Within(span Span) Slots {
	width := s.First & narrowSlot
	return Slots{max(s.First, Slot(span.Start)|width), min(s.End, Slot(span.End)|width)}
}

// Span returns the memory that the slots take.
func (s Slots) Span() Span { return Span{s.First.Address(), s.End.Address()} }

// AppendFilled appends those of the slots that are not nil. There must be room for all.
func (s Slots) AppendFilled(found []Slot) []Slot {
	n := len(found)
	found = found[:cap(found)]
	// Written so that the test, which no predictor can guess, needs no branch.
	if s.First&narrowSlot != 0 {
		for slot := s.First; slot < s.End; slot += Slot(Word / 2) {
			if found[n] = slot; Address(slot-narrowSlot).LoadHalf() != 0 {
				n++
			}
		}
		return found[:n]
	}
	for slot := s.First; slot < s.End; slot += Slot(Word) {
		if found[n] = slot; Address(slot).LoadWord()>>colourBits != 0 {
			n++
		}
	}
	return found[:n]
}
