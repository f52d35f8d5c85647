package g1

import (
	"time"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// assistBuffers is how far past twice the backlog the queue grows before mutators refine too.
const assistBuffers = 8

// classic is the post-barrier that shares one card table with refinement. It
// needs a fence for that, and a queue to say which cards are dirty: each
// is in the queue or in a mutator's log, unless a thread is refining it.
type classic struct {
	*g1
	queue *barrier.Queue
}

func (c *classic) skippedCards() barrier.Card { return youngCard }

type classicThread struct {
	thread
	classic *classic
	cards   barrier.Log
}

func (c *classic) attach(t thread) mutator.Attachment { return &classicThread{thread: t, classic: c} }

// Flush implements mutator.Attachment.
func (t *classicThread) Flush() {
	t.thread.Flush()
	t.cards.Flush()
}

// AfterStore dirties the slot's card and queues it for refinement.
//
//	mutator        refinement
//	store slot     clean card
//	StoreLoad      StoreLoad
//	read card      read slot
//
// With both fences, either the mutator sees the clean card and dirties it
// again, or refinement sees the new value.
func (t *classicThread) AfterStore(s *barrier.State, slot heap.Slot, _ heap.Address) {
	c := t.classic
	c.env.Jitter.Window()
	s.StoreLoad()
	if s.Filter.Load(slot.Address()) == barrier.Dirty {
		return
	}
	c.env.Jitter.Window()
	s.Filter.Store(slot.Address(), barrier.Dirty)
	t.cardsDirtied.Add(1)
	if !t.cards.Add(c.queue, slot.Address().AlignDown(barrier.CardSize)) {
		return
	}
	r := &c.refinement
	if pending := c.queue.Pending(); pending > 2*r.backlog+assistBuffers*r.bufferSize {
		start := time.Now()
		c.refineBuffer(&s.Fence)
		s.Delayed += time.Since(start)
	} else if pending > r.backlog {
		r.wake.Raise()
	}
}

func (c *classic) refine(w *collector.Worker) {
	var fence barrier.Fence
	// Going a little below the backlog spares a wake-up for every buffer.
	for r := &c.refinement; c.queue.Pending() > r.backlog-r.backlog/8; w.Yield() {
		c.refineBuffer(&fence)
	}
}

// refineBuffer may run on several threads, and a card may be queued twice. Each
// thread reads a card's slots after it has cleaned it, so none can hide a store.
// Nothing here polls, so no pause finds a card that is clean but not yet scanned.
func (c *classic) refineBuffer(fence *barrier.Fence) {
	buffer := c.queue.Take()
	if buffer == nil {
		return
	}
	// A card that is not dirty has been refined already, or its region was freed.
	cards := buffer.Entries[:0]
	for _, card := range buffer.Entries {
		if c.cards.Load(card) == barrier.Dirty {
			c.env.Jitter.Window()
			c.cards.Store(card, barrier.Clean)
			cards = append(cards, card)
		}
	}
	fence.StoreLoad()
	c.refineCards(cards)
	c.queue.Recycle(buffer)
}

func (c *classic) takePending() (count int) {
	count = c.queue.Pending()
	c.queue.Drain(func(cards []heap.Address) {
		for _, card := range cards {
			c.scanLater(c.regions.of(card))
		}
	})
	return count
}

func (c *classic) forgetPending() { c.queue.Discard() }
