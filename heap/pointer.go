package heap

import "fmt"

// Pointer is what reading a slot gives, and what a wide slot holds:
//
//	63                                  16 15            0
//	+-------------------------------------+---------------+
//	|               address               |    colour     |
//	+-------------------------------------+---------------+
//
// With the colour below the address, one shift strips it. Collectors that have
// no use for colours leave them zero. A nil pointer may be coloured too.
type Pointer uint64

// Colour is a pointer's metadata. A collector gives the bits their meaning, but for bits 0 and 2, which barriers use.
type Colour uint16

const (
	colourBits = 16
	wordBits   = 3
	// RefShift turns the content of a wide slot into a Ref.
	RefShift = colourBits + wordBits
)

// Coloured returns a pointer to a.
func (a Address) Coloured(c Colour) Pointer { return Pointer(a)<<colourBits | Pointer(c) }

// Address strips the colour.
func (p Pointer) Address() Address { return Address(p >> colourBits) }

// Colour strips the address.
func (p Pointer) Colour() Colour { return Colour(p) }

func (p Pointer) String() string { return fmt.Sprintf("%v/%04x", p.Address(), uint16(p)) }
