package g1

import (
	"go.uber.org/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// sweepPhase names the breakpoint in the middle of a sweep of the retired table.
const sweepPhase = "Concurrent Refine"

// swapping is the post-barrier that never shares a card table with refinement,
// and so needs no fence and no queue. Refinement gives the mutators the other
// table by handshake, which also makes their earlier stores visible, and then
// sweeps the one that they have left.
//
//	mutator            refinement
//	store slot         handshake
//	dirty card in A    clean card in A
//	poll: take B       read slot
//
// No barrier polls, so a store and its card lie on one side of the handshake.
// Before it, refinement sees both. After it, the card is in B, which no one cleans
// until the next handshake or pause. For that reason too, the fast path may find a
// card dirty before its store and do no more.
type swapping struct {
	*g1
	// dirtied counts the cards of the active table, in whole reports.
	dirtied atomic.Int64
	// unswept is what is left of a sweep of the retired table. A pause takes it over.
	unswept heap.Span
}

func (t *swapping) skippedCards() barrier.Card { return youngCard | barrier.Dirty }

type swappingThread struct {
	thread
	swapping *swapping
	// unreported counts the cards that it has dirtied since it last added to the total.
	unreported int
}

func (t *swapping) attach(common thread) mutator.Attachment {
	return &swappingThread{thread: common, swapping: t}
}

// AfterStore is given only slots on clean cards.
func (t *swappingThread) AfterStore(s *barrier.State, slot heap.Slot, _ heap.Address) {
	t.g.env.Jitter.Window()
	s.Filter.Store(slot.Address(), barrier.Dirty)
	t.cardsDirtied.Add(1)
	r := &t.g.refinement
	if t.unreported++; t.unreported == r.bufferSize {
		if t.unreported = 0; int(t.swapping.dirtied.Add(int64(r.bufferSize))) > r.backlog {
			r.wake.Raise()
		}
	}
}

func (t *swapping) retired() barrier.CardTable {
	if t.cards == t.tables[0] {
		return t.tables[1]
	}
	return t.tables[0]
}

func (t *swapping) refine(w *collector.Worker) {
	if int(t.dirtied.Load()) <= t.refinement.backlog {
		return
	}
	t.dirtied.Store(0)
	t.cards, t.unswept = t.retired(), t.arena.Span
	w.ChangePlan(t.barrierPlan())

	var buffer [evacuate.CardChunk / barrier.CardSize]heap.Address
	for retired := t.retired(); !t.unswept.Empty(); w.Yield() {
		cards := buffer[:0]
		for card := range retired.Each(t.unswept.Take(evacuate.CardChunk), barrier.Dirty) {
			retired.Store(card, barrier.Clean)
			cards = append(cards, card)
		}
		if len(cards) > 0 {
			t.refineCards(cards)
			w.Breakpoint(collector.During(sweepPhase))
		}
	}
}

func (t *swapping) takePending() (count int) {
	retired := t.retired()
	for card := range retired.Each(t.unswept, barrier.Dirty) {
		retired.Store(card, barrier.Clean)
		t.cards.Store(card, barrier.Dirty)
		count++
	}
	for r := range t.regions.each {
		if r.isOld() && t.cards.Next(r.Span, barrier.Dirty) < r.End {
			t.scanLater(r)
		}
	}
	count += int(t.dirtied.Load())
	t.forgetPending()
	return count
}

func (t *swapping) forgetPending() {
	t.unswept = heap.Span{}
	t.dirtied.Store(0)
}
