// Package offsets finds the objects on a card, with a block offset table.
//
// Invariant: every object and filler in memory whose cards are scanned has been
// recorded, and that memory can be walked from object to object.
package offsets

import (
	"errors"
	"math/bits"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

const wordsPerCard = byte(barrier.CardSize / heap.Word)

// Table holds, for each card, the way back to the object that covers its first
// word. An entry e below 64 is that distance in words. Any other says to go back
// 16^(e-64) cards and look again, which crosses a large object in a few steps.
// A nil Table records nothing, for a collector that has no cards.
type Table struct{ entries heap.Map[byte] }

// NewTable reserves a table for arena.
func NewTable(arena heap.Arena) *Table { return &Table{heap.NewMap[byte](arena, barrier.CardSize)} }

// Record notes a new object or filler.
func (t *Table) Record(object heap.Span) {
	if (object.Start-1)^(object.End-1) >= heap.Address(barrier.CardSize) {
		t.recordCards(object)
	}
}

//go:noinline
func (t *Table) recordCards(object heap.Span) {
	if t == nil {
		return
	}
	first := object.Start.AlignUp(barrier.CardSize)
	if first.Plus(barrier.CardSize) >= object.End && first < object.End {
		t.entries.Locate(first).PokeByte(byte(first.Since(object.Start) / heap.Word))
		return
	}
	for i := range t.entries.Over(heap.Span{Start: first, End: object.End}) {
		entry := byte(first.Since(object.Start) / heap.Word)
		if i > 0 {
			entry = wordsPerCard + byte((bits.Len(uint(i))-1)/4)
		}
		t.entries.Locate(first.Plus(heap.Size(i) * barrier.CardSize)).PokeByte(entry)
	}
}

// Fill plugs a gap with a filler and records it.
func (t *Table) Fill(gap heap.Span) {
	gap.Fill()
	t.Record(gap)
}

// Parse appends the slots in s that are not nil. The span starts on a card, and may be empty.
func (t *Table) Parse(found []heap.Slot, s heap.Span) []heap.Slot {
	if !s.Empty() {
		found, _ = Slots(found, s, t.ObjectBefore(s.Start))
	}
	return found
}

// Check reports whether the table leads to a sound object that lies below top.
func (t *Table) Check(object, top heap.Address) error {
	if object.Header().Forwarded() {
		return nil // the verifier has more to say about that
	}
	last := min(object.Plus(object.ObjectSize()), top) - 1
	if last.AlignDown(barrier.CardSize) >= object && t.ObjectBefore(last) != object {
		return errors.New("offsets: the offset table does not lead to this object")
	}
	return nil
}

// Lookahead is how many cards ahead of its scan a caller should Prefetch.
const Lookahead = 12

// PrefetchEntries starts loading the entries of some memory, which Prefetch reads.
func (t *Table) PrefetchEntries(s heap.Span) {
	heap.Span{Start: t.entries.Locate(s.Start), End: t.entries.Locate(s.End)}.Prefetch()
}

// Prefetch starts loading what a scan of some cards reads: their memory, from the start of their first object if that is near.
func (t *Table) Prefetch(cards heap.Span) {
	back := heap.Size(t.entries.Locate(cards.Start).PeekByte()%wordsPerCard) * heap.Word
	heap.PrefetchAround([]heap.Address{cards.Start}, back, cards.End.Since(min(cards.Start, cards.End)))
}

// ObjectBefore returns the object that covers the first word of a's card.
func (t *Table) ObjectBefore(a heap.Address) heap.Address {
	card := a.AlignDown(barrier.CardSize)
	for {
		entry := t.entries.Locate(card).PeekByte()
		if entry < wordsPerCard {
			return card - heap.Address(heap.Size(entry)*heap.Word)
		}
		card -= heap.Address(barrier.CardSize << (4 * (entry - wordsPerCard) & 63))
	}
}
