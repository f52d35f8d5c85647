package heap

import (
	"math/bits"
	"unsafe"
)

// Map is a side table with one T for each granule of an arena. T must hold no
// Go pointers. A lookup is a shift and an add: the address is not checked.
type Map[T any] struct {
	// biased is where the entry for address zero would be.
	biased Address
	shift  uint8
}

// NewMap reserves a zeroed table that is committed along with its arena.
// The granule is a power of two to which the arena is aligned.
func NewMap[T any](arena Arena, granule Size) Map[T] {
	m := NewLazyMap[T](arena, granule)
	entries := func(end Address) Span { return Span{m.Locate(arena.Start), m.Locate(end)} }
	arena.Memory.prepare(entries(arena.End), entries(arena.Start.Plus(arena.committed)).Size())
	return m
}

// NewLazyMap is NewMap for a table that most runs never use.
func NewLazyMap[T any](arena Arena, granule Size) Map[T] {
	shift := uint8(bits.TrailingZeros64(uint64(granule)))
	// A spare word lets byte entries be read through the word that holds them.
	table := NewTable[T](arena.Memory, int(arena.Size()/granule+Word))
	return Map[T]{AddressOf(&table[0]) - arena.Start>>shift*Address(unsafe.Sizeof(table[0])), shift}
}

// Granule returns the bytes that one entry covers.
func (m Map[T]) Granule() Size { return 1 << m.shift }

// Locate returns the address of the entry that covers a.
func (m Map[T]) Locate(a Address) Address {
	return m.biased + a>>(m.shift&63)*Address(unsafe.Sizeof(*new(T)))
}

// At returns the entry that covers a.
func (m Map[T]) At(a Address) *T { return (*T)(m.Locate(a).pointer()) }

// Over returns the entries that cover any part of s.
func (m Map[T]) Over(s Span) []T {
	if s.Empty() {
		return nil
	}
	return unsafe.Slice(m.At(s.Start), (s.End-1)>>m.shift-s.Start>>m.shift+1)
}
