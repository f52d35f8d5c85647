package heap

// SlotBitmap has one bit for each slot of an arena, of either width. Its methods are those of a [Bitmap].
type SlotBitmap struct {
	// doubled has a bit for each half word, as the word at twice its address.
	doubled Bitmap
}

// SlotBitmapBlock is the memory that one word of a SlotBitmap covers.
const SlotBitmapBlock = BitmapBlock / 2

// NewSlotBitmap reserves a clear bitmap.
func NewSlotBitmap(arena Arena) SlotBitmap {
	return SlotBitmap{Bitmap{NewMap[uint64](arena, SlotBitmapBlock).Locate(0)}}
}

// Locate returns the address of the word that holds the bit of the slot at a.
func (b SlotBitmap) Locate(a Address) Address {
	return b.doubled.biased + a/Address(SlotBitmapBlock)*Address(Word)
}

// IsSet reports whether a slot's bit is set.
func (b SlotBitmap) IsSet(s Slot) bool { return b.doubled.IsSet(2 * Address(s)) }

// Claim sets a slot's bit atomically and reports whether this call was the one to set it.
func (b SlotBitmap) Claim(s Slot) bool { return b.doubled.Claim(2 * Address(s)) }

// Take clears a slot's bit atomically and reports whether this call was the one to clear it.
func (b SlotBitmap) Take(s Slot) bool { return b.doubled.Take(2 * Address(s)) }

// SetAlone sets a slot's bit, in a bitmap that has a single writer.
func (b SlotBitmap) SetAlone(s Slot) { b.doubled.ClaimAlone(2 * Address(s)) }

// UnsetAlone clears a slot's bit, in a bitmap that has a single writer.
func (b SlotBitmap) UnsetAlone(s Slot) { b.doubled.UnsetAlone(2 * Address(s)) }

// SetAll gives the bit of every slot in s one value. Others may be changing the bits around it.
func (b SlotBitmap) SetAll(s Span, value bool) { b.doubled.SetAll(Span{2 * s.Start, 2 * s.End}, value) }
