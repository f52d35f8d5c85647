package heap

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// BitmapBlock is the memory that one word of a Bitmap covers.
const BitmapBlock = 64 * Word

// Bitmap has one bit for each word of an arena.
type Bitmap struct{ biased Address }

// NewBitmap reserves a clear bitmap.
func NewBitmap(arena Arena) Bitmap { return Bitmap{NewMap[uint64](arena, BitmapBlock).Locate(0)} }

// Locate returns the address of the word that holds a's bit.
func (b Bitmap) Locate(a Address) Address { return b.biased + a/Address(BitmapBlock)*Address(Word) }

func (b Bitmap) word(a Address) *uint64 { return b.Locate(a).Word() }

func bitOf(a Address) uint64 { return 1 << (a / Address(Word) % 64) }

// IsSet reports whether a's bit is set.
func (b Bitmap) IsSet(a Address) bool { return atomic.LoadUint64(b.word(a))&bitOf(a) != 0 }

// Claim sets a's bit atomically and reports whether this call was the one to set it.
func (b Bitmap) Claim(a Address) bool {
	word, bit := b.word(a), bitOf(a)
	return atomic.LoadUint64(word)&bit == 0 && atomic.OrUint64(word, bit)&bit == 0
}

// ClaimAlone is Claim for a bitmap that has a single writer.
func (b Bitmap) ClaimAlone(a Address) bool {
	word := b.Locate(a)
	old := word.LoadWord()
	word.StoreWord(old | bitOf(a))
	return old&bitOf(a) == 0
}

// UnsetAlone clears a's bit, in a bitmap that has a single writer.
func (b Bitmap) UnsetAlone(a Address) {
	word := b.Locate(a)
	word.StoreWord(word.LoadWord() &^ bitOf(a))
}

// Take clears a's bit atomically and reports whether this call was the one to clear it.
func (b Bitmap) Take(a Address) bool {
	word, bit := b.word(a), bitOf(a)
	return atomic.LoadUint64(word)&bit != 0 && atomic.AndUint64(word, ^bit)&bit != 0
}

// SetAll gives every bit of s one value. Others may be claiming the bits around it.
func (b Bitmap) SetAll(s Span, value bool) {
	var whole uint64
	if value {
		whole = ^whole
	}
	for !s.Empty() {
		part := s.Take(BitmapBlock - s.Start.Since(s.Start.AlignDown(BitmapBlock)))
		switch mask := (1<<(part.Size()/Word) - 1) * bitOf(part.Start); {
		case part.Size() == BitmapBlock:
			b.Locate(part.Start).StoreWord(whole)
		case value:
			atomic.OrUint64(b.word(part.Start), mask)
		default:
			atomic.AndUint64(b.word(part.Start), ^mask)
		}
	}
}

// CopyFrom makes every block that s touches the same as other's. Nobody else may be using those blocks.
func (b Bitmap) CopyFrom(other Bitmap, s Span) { copy(b.blocks(s), other.blocks(s)) }

func (b Bitmap) blocks(s Span) []uint64 {
	return unsafe.Slice(b.word(s.Start), s.End.AlignUp(BitmapBlock).Since(s.Start.AlignDown(BitmapBlock))/BitmapBlock)
}

// Clear clears every block that s touches. Nobody else may be using those blocks.
func (b Bitmap) Clear(s Span) { clear(b.blocks(s)) }

// Next returns the first address in s whose bit is set, or s.End.
func (b Bitmap) Next(s Span) Address {
	for a := s.Start; a < s.End; a = a.AlignDown(BitmapBlock).Plus(BitmapBlock) {
		if rest := atomic.LoadUint64(b.word(a)) >> (a / Address(Word) % 64); rest != 0 {
			return min(a.Plus(Size(bits.TrailingZeros64(rest))*Word), s.End)
		}
	}
	return s.End
}

// Last returns the last address in s whose bit is set, or zero.
func (b Bitmap) Last(s Span) Address {
	for end := s.End; end > s.Start; end = (end - 1).AlignDown(BitmapBlock) {
		last := end - Address(Word)
		if rest := atomic.LoadUint64(b.word(last)) << (63 - last/Address(Word)%64); rest != 0 {
			if a := last - Address(bits.LeadingZeros64(rest))*Address(Word); a >= s.Start {
				return a
			}
			break
		}
	}
	return 0
}

// Gather moves set addresses from the front of s into batch, until batch is
// full or s is empty, and returns the filled part.
func (b Bitmap) Gather(s *Span, batch []Address) []Address {
	n := 0
	for ; s.Start < s.End; s.Start = s.Start.AlignDown(BitmapBlock).Plus(BitmapBlock) {
		block := s.Start.AlignDown(BitmapBlock)
		for rest := atomic.LoadUint64(b.word(block)) &^ (bitOf(s.Start) - 1); rest != 0; rest &= rest - 1 {
			a := block.Plus(Size(bits.TrailingZeros64(rest)) * Word)
			if a >= s.End || n == len(batch) {
				s.Start = min(a, s.End)
				return batch[:n]
			}
			batch[n] = a
			n++
		}
	}
	s.Start = s.End
	return batch[:n]
}
