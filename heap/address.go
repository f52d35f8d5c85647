package heap

import (
	"fmt"
	"unsafe"

	"github.com/docker/go-units"
)

// Size is a number of bytes.
type Size uint64

// Common sizes.
const (
	Word Size = 8
	KiB  Size = 1 << 10
	MiB  Size = 1 << 20
	GiB  Size = 1 << 30
	TiB  Size = 1 << 40
)

// AlignUp rounds s up to a multiple of unit, a power of two.
func (s Size) AlignUp(unit Size) Size { return (s + unit - 1) &^ (unit - 1) }

// AlignDown rounds s down to a multiple of unit, a power of two.
func (s Size) AlignDown(unit Size) Size { return s &^ (unit - 1) }

// Percent returns the given percentage of s.
func (s Size) Percent(percent int) Size { return s * Size(percent) / 100 }

// Minus returns s less other, or zero if other is larger.
func (s Size) Minus(other Size) Size { return s - min(s, other) }

func (s Size) String() string { return units.BytesSize(float64(s)) }

// Address is a location in reserved memory. Zero is the nil reference.
type Address uint64

// Plus returns the address size bytes above a.
func (a Address) Plus(size Size) Address { return a + Address(size) }

// Since returns the distance from lower up to a.
func (a Address) Since(lower Address) Size { return Size(a - lower) }

// AlignUp rounds a up to a multiple of unit, a power of two.
func (a Address) AlignUp(unit Size) Address { return Address(Size(a).AlignUp(unit)) }

// AlignDown rounds a down to a multiple of unit, a power of two.
func (a Address) AlignDown(unit Size) Address { return Address(Size(a).AlignDown(unit)) }

// Word gives unordered access to the word at a, for primitive data.
func (a Address) Word() *uint64 { return (*uint64)(a.pointer()) }

// Half is Word for four bytes.
func (a Address) Half() *uint32 { return (*uint32)(a.pointer()) }

func (a Address) String() string { return fmt.Sprintf("%#x", uint64(a)) }

// Span is the memory from Start up to, but not including, End.
type Span struct{ Start, End Address }

// SpanOf returns the size bytes that begin at start.
func SpanOf(start Address, size Size) Span { return Span{start, start + Address(size)} }

// Size returns the length of s.
func (s Span) Size() Size { return Size(s.End - s.Start) }

// Empty reports whether s holds no memory.
func (s Span) Empty() bool { return s.Start >= s.End }

// Contains reports whether a lies in s.
func (s Span) Contains(a Address) bool { return s.Start <= a && a < s.End }

// Take removes up to size bytes from the front of s and returns them.
func (s *Span) Take(size Size) Span {
	front := SpanOf(s.Start, min(size, s.Size()))
	s.Start = front.End
	return front
}

// Bytes views s as a slice.
func (s Span) Bytes() []byte { return unsafe.Slice((*byte)(s.Start.pointer()), s.Size()) }

// Words views s as a slice.
func (s Span) Words() []uint64 { return unsafe.Slice(s.Start.Word(), s.Size()/Word) }

// Prefetch starts loading s.
func (s Span) Prefetch() { PrefetchAround([]Address{s.Start}, 0, s.Size()) }

// Zero clears s.
func (s Span) Zero() { clear(s.Bytes()) }

// Poison is the word that fills freed memory under verification. It is not a
// valid header, and as a wide pointer it leads outside every address space.
const Poison uint64 = 0xdead_beef_dead_beef

// Poison overwrites s so that any later use of it shows.
func (s Span) Poison() { s.FillWith(Poison) }

// FillWith writes word all over s.
func (s Span) FillWith(word uint64) {
	if words := s.Words(); len(words) > 0 {
		words[0] = word
		for done := 1; done < len(words); done *= 2 {
			copy(words[done:], words[:done])
		}
	}
}

// Move copies size bytes. The ranges may overlap if to is below from.
func Move(to, from Address, size Size) {
	// Below this size a loop beats the call to memmove.
	if size > 8*Word {
		copy(SpanOf(to, size).Bytes(), SpanOf(from, size).Bytes())
		return
	}
	for offset := Size(0); offset < size; offset += Word {
		*to.Plus(offset).Word() = *from.Plus(offset).Word()
	}
}
