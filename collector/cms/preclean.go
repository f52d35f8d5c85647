package cms

import (
	"time"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/heap"
)

const (
	// chunkSize is the memory whose cards are dealt with under one fence.
	chunkSize = 64 * heap.KiB
	// minEden is the use of eden below which Remark is cheap enough to come at once.
	minEden = 2 * heap.MiB
	// Precleaning rests after a pass that found few cards.
	fewCards, rest = 100, time.Millisecond
)

// precleaned cards are dirty, and have been seen by concurrent marking since they became so.
const precleaned = barrier.Dirty + 1

func (c *cms) chunks() int { return int(c.old.lists.Size() / chunkSize) }

// preclean does one pass over the cards, and marks from what it finds. It returns how many there were.
func (c *cms) preclean(w *collector.Worker) (cards int) {
	y := &c.cycle
	for i := 0; i < c.chunks() && c.old.stage == marking; i++ {
		c.old.mu.Lock()
		cards += c.rescanChunk(y.marker.Tracer(0), i)
		c.old.mu.Unlock()
		if i == 0 {
			w.Breakpoint(collector.During(precleanPhase))
		}
		w.Yield()
	}
	w.Breakpoint(collector.During(precleanPhase)) // if a full pause came first
	y.gang.Run(w, y.marker.Drain())
	return cards
}

// precleanUntilHalfway puts Remark between two young pauses, so that the pauses do not run into one.
func (c *cms) precleanUntilHalfway(w *collector.Worker, hurry bool) {
	if used, _ := c.Eden(); hurry || used < minEden {
		return
	}
	deadline := time.Now().Add(precleanLimit.In(c.Env.Config()))
	for c.old.stage == marking && !c.cycle.driver.Pending() && time.Now().Before(deadline) {
		if used, size := c.Eden(); used > size/2 {
			return
		}
		if c.preclean(w) < fewCards {
			w.AwaitOr(nil, time.After(rest))
		}
	}
}

// rescanChunk greys what the marked objects on a chunk's changed cards refer to.
//
//	mutator        precleaner
//	store slot     card = Precleaned
//	card = Dirty   StoreLoad
//	               read slot
//
// If the precleaner's write of the card comes last, so does its read of the
// slot. Otherwise the card stays dirty for another pass. It is not made clean,
// because young pauses must still scan it.
//
// An unmarked object can be passed over: no marker runs during a rescan, and one
// that reaches the object later reads its slots then.
func (c *cms) rescanChunk(tracer *mark.Tracer, i int) (cards int) {
	chunk, modUnion := heap.SpanOf(c.old.lists.Start.Plus(heap.Size(i)*chunkSize), chunkSize), c.old.modUnion
	for card := range c.Cards.Each(chunk, barrier.Dirty) {
		c.Env.Jitter.Window()
		c.Cards.Store(card, precleaned)
		modUnion.Store(card, barrier.Dirty)
	}
	new(barrier.Fence).StoreLoad()
	for !chunk.Empty() {
		if run := modUnion.TakeDirty(&chunk, offsets.Window); !run.Empty() {
			tracer.Rescan(run, c.Offsets.ObjectBefore(run.Start))
			cards += int(run.Size() / barrier.CardSize)
		}
	}
	return cards
}
