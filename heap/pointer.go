package heap

import (
	"fmt"
	"sync/atomic"
)

// Pointer is the content of a reference slot, under every collector:
//
//	63                                  16 15            0
//	+-------------------------------------+---------------+
//	|               address               |    colour     |
//	+-------------------------------------+---------------+
//
// With the colour below the address, one shift strips it. Collectors that have
// no use for colours leave them zero. A nil pointer may be coloured too.
type Pointer uint64

// Colour is a pointer's metadata. Package barrier names the bits.
type Colour uint16

const colourBits = 16

// Coloured returns a pointer to a.
func (a Address) Coloured(c Colour) Pointer { return Pointer(a)<<colourBits | Pointer(c) }

// Address strips the colour.
func (p Pointer) Address() Address { return Address(p >> colourBits) }

// Colour strips the address.
func (p Pointer) Colour() Colour { return Colour(p) }

func (p Pointer) String() string { return fmt.Sprintf("%v/%04x", p.Address(), uint16(p)) }

// Slot is the location of a reference: a field, an element or a global root.
type Slot Address

// Address returns where the slot itself is.
func (s Slot) Address() Address { return Address(s) }

// Next returns the slot that follows s.
func (s Slot) Next() Slot { return s + Slot(Word) }

// CompareAndSwap replaces old with p atomically, as a full fence.
func (s Slot) CompareAndSwap(old, p Pointer) bool {
	return atomic.CompareAndSwapUint64(Address(s).Word(), uint64(old), uint64(p))
}

// Swap replaces the slot's content with p atomically, as a full fence, and returns it.
func (s Slot) Swap(p Pointer) Pointer {
	return Pointer(atomic.SwapUint64(Address(s).Word(), uint64(p)))
}

func (s Slot) String() string { return Address(s).String() }

// Slots is the run of slots from First up to, but not including, End.
type Slots struct{ First, End Slot }

// Len returns the number of slots.
func (s Slots) Len() int { return int((s.End - s.First) / Slot(Word)) }

// At returns slot i of the run.
func (s Slots) At(i int) Slot { return s.First + Slot(i)*Slot(Word) }

// Within returns the slots that lie in span. If none does, First is not below End.
func (s Slots) Within(span Span) Slots {
	return Slots{max(s.First, Slot(span.Start)), min(s.End, Slot(span.End))}
}

// Slots views s as a run of slots.
func (s Span) Slots() Slots { return Slots{Slot(s.Start), Slot(s.End)} }

// Span returns the memory that the slots take.
func (s Slots) Span() Span { return Span{Address(s.First), Address(s.End)} }
