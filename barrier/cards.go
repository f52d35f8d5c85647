package barrier

import (
	"bytes"
	"iter"

	"example.com/gclab/heap"
)

// CardSize is the memory that one card covers.
const CardSize heap.Size = 512

// Card is the state of CardSize bytes of heap.
type Card byte

// The states that every card has. A collector may add more.
const (
	// Clean cards hold no reference that the collector has yet to see.
	Clean Card = iota
	// Dirty cards have been stored into.
	Dirty
)

// CardTable has one Card for each CardSize bytes of an arena. Its methods name
// a card by any address on it.
type CardTable struct{ biased heap.Address }

// NewCardTable reserves a clean table.
func NewCardTable(arena heap.Arena) CardTable {
	return CardTable{heap.NewMap[Card](arena, CardSize).Locate(0)}
}

func (t CardTable) locate(a heap.Address) heap.Address { return t.biased + a/heap.Address(CardSize) }

// Origin returns where the card of address zero would be, for a fast path to add a card's number to.
func (t CardTable) Origin() heap.Address { return t.biased }

// Load reads a card.
func (t CardTable) Load(a heap.Address) Card { return Card(t.locate(a).LoadByte()) }

// Store writes a card.
func (t CardTable) Store(a heap.Address, c Card) { t.locate(a).StoreByte(byte(c)) }

func (t CardTable) over(s heap.Span) []byte {
	const size = heap.Address(CardSize)
	return heap.Span{Start: t.biased + s.Start/size, End: t.biased + (s.End+size-1)/size}.Bytes()
}

// Set writes every card that s touches. Nobody else may be writing those cards.
func (t CardTable) Set(s heap.Span, c Card) {
	if s.Empty() {
		return
	}
	if !heap.PlainAccess {
		// Refinement may be reading a stale card here.
		for a := s.Start.AlignDown(CardSize); a < s.End; a = a.Plus(CardSize) {
			t.Store(a, c)
		}
		return
	}
	cards := t.over(s)
	cards[0] = byte(c)
	for done := 1; done < len(cards); done *= 2 {
		copy(cards[done:], cards[:done])
	}
}

// Next returns the start of the first card in s that has the given state, or
// s.End. It orders nothing: a card that is being written may be missed.
func (t CardTable) Next(s heap.Span, c Card) heap.Address {
	if heap.PlainAccess {
		if i := bytes.IndexByte(t.over(s), byte(c)); i >= 0 {
			return s.Start.Plus(heap.Size(i) * CardSize)
		}
		return s.End
	}
	for s.Start < s.End && t.Load(s.Start) != c {
		s.Start = s.Start.Plus(CardSize)
	}
	return min(s.Start, s.End)
}

// Each is an iterator over the cards in s, which starts on one, that have the given state.
func (t CardTable) Each(s heap.Span, c Card) iter.Seq[heap.Address] {
	return func(yield func(heap.Address) bool) {
		for card := s.Start; card < s.End; card = card.Plus(CardSize) {
			if t.Load(card) != c {
				card = t.Next(heap.Span{Start: card, End: s.End}, c)
			}
			if card < s.End && !yield(card) {
				return
			}
		}
	}
}

// TakeDirty cleans the first run of dirty cards in s, of at most limit bytes,
// advances s past it and returns it. The run is empty once s is. It is for
// pauses: s starts on a card, and nobody else may be using its cards.
func (t CardTable) TakeDirty(s *heap.Span, limit heap.Size) heap.Span {
	cards := t.over(*s)
	first := bytes.IndexByte(cards, byte(Dirty))
	if first < 0 || s.Empty() {
		s.Start = s.End
		return *s
	}
	cards = cards[first:min(len(cards), first+int(limit/CardSize))]
	n := 0
	for ; n < len(cards) && cards[n] == byte(Dirty); n++ {
		cards[n] = byte(Clean)
	}
	s.Start = s.Start.Plus(heap.Size(first) * CardSize)
	return s.Take(heap.Size(n) * CardSize)
}
