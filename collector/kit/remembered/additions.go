package remembered

import (
	"sync/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

const additionBatch = 64

// Additions is one thread's way of adding many cards to remembered sets. Each
// addition can miss the cache twice, so they wait for a batch and are prefetched.
// They are sure to be in the sets only after Flush, which must come before the
// thread lets a pause begin, or anyone merges or clears a set.
type Additions struct {
	To *CardSets

	count   int
	pending [additionBatch]addition
	lines   [additionBatch]heap.Address
}

type addition struct {
	set  SetID
	card heap.Address
}

// Add has the card of a put into the set.
func (b *Additions) Add(set SetID, a heap.Address) {
	next := addition{set, a.AlignDown(barrier.CardSize)}
	if b.count > 0 && b.pending[b.count-1] == next {
		return
	}
	b.pending[b.count] = next
	if b.count++; b.count == additionBatch {
		b.Flush()
	}
}

// Flush makes the additions that are waiting.
func (b *Additions) Flush() {
	r, pending := b.To, b.pending[:b.count]
	for i, p := range pending {
		entry, card := r.locate(p.set, p.card)
		if c := container(atomic.LoadUint64(entry)); c&tagMask == bitmapTag {
			b.lines[i] = heap.AddressOf(&r.bitmap(c)[card/64])
		}
	}
	heap.Prefetch(b.lines[:b.count])
	// Every worker adds to the young regions' set, so its size is updated once for each run.
	var added int64
	for i, p := range pending {
		if added += r.add(p.set, p.card); added > 0 && (i+1 == len(pending) || pending[i+1].set != p.set) {
			r.sizes[p.set].cards.Add(added)
			added = 0
		}
	}
	b.count = 0
}
