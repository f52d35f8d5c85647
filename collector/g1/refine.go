package g1

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/collector/kit/remembered"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// postBarrier is how stores reach refinement and pauses, as dirty cards.
type postBarrier interface {
	// attach completes a mutator's barriers.
	attach(thread) mutator.Attachment
	// skippedCards has the states of card whose slots need not reach AfterStore.
	skippedCards() barrier.Card
	// refine brings the dirty cards down to the backlog.
	refine(w *collector.Worker)
	// takePending, in a pause, has the regions with dirty cards scanned, and returns about how many cards that is.
	takePending() int
	// forgetPending is for a pause that cleans every card.
	forgetPending()
}

// refinement turns dirty cards into remembered-set entries, beside the mutators.
// It is lazy: a card that stays dirty is scanned once, however often it is stored into.
type refinement struct {
	postBarrier
	wake collector.Signal
	// backlog is how many cards may be left to the next pause. It changes only in pauses.
	backlog    int
	bufferSize int
}

func (g *g1) initRefinement() {
	r := &g.refinement
	r.bufferSize, r.wake = cardBuffer.In(g.env.Config()), collector.NewSignal()
	g.tables = []barrier.CardTable{g.cards}
	if barrierChoice.In(g.env.Config()) == twoTables {
		r.postBarrier, g.tables = &swapping{g1: g}, append(g.tables, barrier.NewCardTable(g.arena))
	} else {
		r.postBarrier = &classic{g, barrier.NewQueue(r.bufferSize)}
	}
	collector.Attach(g.env, g.attach)
	g.env.Go("G1 refinement", func(w *collector.Worker) {
		for {
			w.Await(r.wake)
			r.refine(w)
		}
	})
}

// setCards writes the cards of s in every table.
func (g *g1) setCards(s heap.Span, card barrier.Card) {
	for _, table := range g.tables {
		table.Set(s, card)
	}
}

// refineCards scans cards that were dirty and have been cleaned. It does not
// poll, so no pause can come before its additions are flushed.
func (g *g1) refineCards(cards []heap.Address) {
	var found [barrier.CardSize / (heap.Word / 2)]heap.Slot
	additions := remembered.Additions{To: g.remsets}
	for _, card := range cards[:min(len(cards), offsets.Lookahead)] {
		g.offsets.Prefetch(heap.SpanOf(card, barrier.CardSize))
	}
	for i, card := range cards {
		if i+offsets.Lookahead < len(cards) {
			g.offsets.Prefetch(heap.SpanOf(cards[i+offsets.Lookahead], barrier.CardSize))
		}
		g.env.Jitter.Window()
		g.rememberAll(&additions, g.slotsIn(found[:0], heap.Span{Start: card, End: min(card.Plus(barrier.CardSize), g.regions.of(card).top)}))
	}
	additions.Flush()
	g.counters.refined.Add(uint64(len(cards)))
}

// rememberAll records those of some old slots that point into another region with a remembered set.
func (g *g1) rememberAll(additions *remembered.Additions, slots []heap.Slot) {
	for _, slot := range slots {
		target := slot.Target()
		if target != 0 && g.zones.Of(target)&evacuate.Remembered != 0 && heap.Size(slot.Address()^target) >= g.regions.size {
			additions.Add(g.setOf(target), slot.Address())
		}
	}
}

// setOf returns the remembered set of the region that holds an object.
func (g *g1) setOf(object heap.Address) remembered.SetID {
	if g.zones.Of(object)&evacuate.Young != 0 {
		return g.youngSet()
	}
	return remembered.SetID(g.regions.indexOf(object))
}

// slotsIn appends the non-nil slots in s, which starts on a card of an old region.
func (g *g1) slotsIn(found []heap.Slot, s heap.Span) []heap.Slot {
	if s.Empty() {
		return found
	}
	r := g.regions.of(s.Start)
	if r.kind == humongous {
		object := r.first.Start
		return object.Header().SlotsOf(object).Within(s).AppendFilled(found)
	}
	if g.cycle.stage == rebuilding && s.Start < g.marks.Limit(s.Start) {
		// Until they are scrubbed, dead objects may point into freed regions.
		limit, straddler := g.marks.Limit(s.Start), g.marks.Bitmap.Last(heap.Span{Start: r.Start, End: s.Start})
		found, _ = offsets.Slots(offsets.MarkedSlots(found, s, straddler, limit, g.marks.Bitmap), s, limit)
		return found
	}
	return g.offsets.Parse(found, s)
}
