package remembered

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

// CardSets holds many sets of cards over an arena of equal regions.
//
// A set has one container for each source region, which coarsens as it fills:
// up to three cards inline, then a bitmap from a shared pool, and, if the pool
// has run out, "every card of the region". All of it is outside Go's heap.
//
// [Additions] and Contains may run concurrently. A container only ever grows, by
// compare-and-swap, and a bitmap is filled before the swap that publishes it.
// Len trails the additions in progress, so it is exact only once all have been flushed.
type CardSets struct {
	base        heap.Address
	regionShift uint
	regions     int
	containers  []container // set-major
	sizes       []setSize

	bitmapWords int
	bitmaps     []uint64
	mu          sync.Mutex
	free        []uint32 // bitmaps that were used and given back
	fresh       uint32   // the first bitmap never used
}

// SetID names one of the sets.
type SetID int

type setSize struct {
	cards atomic.Int64
	_     [56]byte // its own cache line
}

// container is a count of 0 to 3 under as many 16-bit card numbers, or a tag.
type container uint64

const (
	inlineCards = 3

	bitmapTag container = 4 // under the bitmap's number
	coarse    container = 5
	tagMask   container = 0xffff
)

func (c container) card(i int) uint { return uint(uint16(c >> (16 * (i + 1)))) }

// NewCardSets reserves count empty sets whose bitmaps take at most
// budget bytes. A region may have at most 65,536 cards.
func NewCardSets(arena heap.Arena, region heap.Size, count int, budget heap.Size) *CardSets {
	regions, words := int(arena.Size()/region), int(region/barrier.CardSize/64)
	bitmaps := max(1, int(budget/heap.Word)/words)
	return &CardSets{
		base:        arena.Start,
		regionShift: uint(bits.TrailingZeros64(uint64(region))),
		regions:     regions,
		containers:  heap.NewTable[container](arena.Memory, count*regions),
		sizes:       heap.NewTable[setSize](arena.Memory, count),
		bitmapWords: words,
		bitmaps:     heap.NewTable[uint64](arena.Memory, bitmaps*words),
		free:        heap.NewTable[uint32](arena.Memory, bitmaps)[:0],
	}
}

func (r *CardSets) locate(set SetID, a heap.Address) (entry *uint64, card uint) {
	offset := uint(a - r.base)
	shift := r.regionShift & 63
	return (*uint64)(&r.containers[int(set)*r.regions+int(offset>>shift)]), offset & (1<<shift - 1) / uint(barrier.CardSize)
}

func (r *CardSets) bitmap(c container) []uint64 {
	return r.bitmaps[int(c>>16)*r.bitmapWords:][:r.bitmapWords]
}

func (r *CardSets) holds(c container, card uint) bool {
	if c&tagMask == bitmapTag {
		return atomic.LoadUint64(&r.bitmap(c)[card/64])>>(card%64)&1 != 0
	}
	if c == coarse {
		return true
	}
	for i := range int(c & tagMask) {
		if c.card(i) == card {
			return true
		}
	}
	return false
}

// Contains reports whether the set holds the card of a.
func (r *CardSets) Contains(set SetID, a heap.Address) bool {
	entry, card := r.locate(set, a)
	return r.holds(container(atomic.LoadUint64(entry)), card)
}

// add puts the card of a into the set, and returns how many more cards the set now holds.
func (r *CardSets) add(set SetID, a heap.Address) int64 {
	entry, card := r.locate(set, a)
	for {
		old := container(atomic.LoadUint64(entry))
		if r.holds(old, card) {
			return 0
		}
		if old&tagMask == bitmapTag {
			bit := uint64(1) << (card % 64)
			return int64(^atomic.OrUint64(&r.bitmap(old)[card/64], bit) & bit >> (card % 64))
		}
		grown, added := r.grow(old, card)
		if atomic.CompareAndSwapUint64(entry, uint64(old), uint64(grown)) {
			return added
		}
		r.release(grown)
	}
}

// grow returns an inline container's successor, and how many more cards that holds.
func (r *CardSets) grow(c container, card uint) (grown container, added int64) {
	if count := c & tagMask; count < inlineCards {
		return c + 1 | container(card)<<(16*(count+1)), 1
	}
	grown = r.allocate()
	if grown == coarse {
		return coarse, int64(r.bitmapWords)*64 - inlineCards
	}
	bitmap := r.bitmap(grown)
	for _, n := range [...]uint{c.card(0), c.card(1), c.card(2), card} {
		bitmap[n/64] |= 1 << (n % 64)
	}
	return grown, 1
}

func (r *CardSets) allocate() container {
	r.mu.Lock()
	defer r.mu.Unlock()
	number := r.fresh
	switch last := len(r.free) - 1; {
	case last >= 0:
		number, r.free = r.free[last], r.free[:last]
	case int(r.fresh) < cap(r.free):
		r.fresh++
	default:
		return coarse
	}
	return container(number)<<16 | bitmapTag
}

func (r *CardSets) release(c container) {
	if c&tagMask != bitmapTag {
		return
	}
	clear(r.bitmap(c))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.free = append(r.free, uint32(c>>16))
}

// Len returns the number of cards in the set.
func (r *CardSets) Len(set SetID) int { return int(r.sizes[set].cards.Load()) }

// Total returns the number of cards in all sets.
func (r *CardSets) Total() (cards int) {
	for set := range r.sizes {
		cards += r.Len(SetID(set))
	}
	return cards
}

// Clear empties a set that nobody else is using.
func (r *CardSets) Clear(set SetID) {
	if r.sizes[set].cards.Swap(0) == 0 {
		return
	}
	row := r.containers[int(set)*r.regions:][:r.regions]
	for source, c := range row {
		if c != 0 {
			r.release(c)
			row[source] = 0
		}
	}
}

// Merge dirties on table the cards that the set holds from one source region.
// It reports whether there were any. Nobody may be adding to the set.
func (r *CardSets) Merge(set SetID, source heap.Span, table barrier.CardTable) bool {
	entry, _ := r.locate(set, source.Start)
	dirty := func(card uint) { table.Store(source.Start.Plus(heap.Size(card)*barrier.CardSize), barrier.Dirty) }
	switch c := container(*entry); c & tagMask {
	case coarse:
		table.Set(source, barrier.Dirty)
	case bitmapTag:
		for i, word := range r.bitmap(c) {
			for ; word != 0; word &= word - 1 {
				dirty(uint(i*64 + bits.TrailingZeros64(word)))
			}
		}
	default:
		for i := range int(c & tagMask) {
			dirty(c.card(i))
		}
	}
	return *entry != 0
}
