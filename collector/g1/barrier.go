package g1

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// barrierPlan has the pre-barrier on while marking. The post-barrier always sees stores that cross regions.
func (g *g1) barrierPlan() barrier.Plan {
	plan := barrier.Plan{Crossing: ^heap.Address(g.regions.size - 1), Filter: g.cards, SkipCardsWith: g.refinement.skippedCards(), IgnoresOld: true}
	if g.cycle.stage == marking {
		plan.StoreBad = barrier.NonNil
	}
	return plan
}

func (g *g1) setPlan() { g.env.SetPlan(g.barrierPlan()) }

// youngCard is the state of cards in memory that every collection traces anyway. It shares no bit with Dirty.
const youngCard = barrier.Dirty << 1

// thread is one mutator's barriers. The post-barrier adds its own part.
type thread struct {
	mutator.NoAttachment
	g            *g1
	overwritten  barrier.Log
	cardsDirtied *barrier.Tally
}

func (g *g1) attach(m *mutator.Mutator) mutator.Attachment {
	return g.refinement.attach(thread{g: g, cardsDirtied: m.Barrier().NewTally(collector.CardsDirtied.In(g.env))})
}

// Flush implements mutator.Attachment.
func (t *thread) Flush() { t.overwritten.Flush() }

// BeforeStore keeps the snapshot: what a store overwrites is marked all the same.
// It needs no fence, since marking starts in a pause, and the first mutator to
// overwrite a slot after that sees the value that the snapshot has.
func (t *thread) BeforeStore(_ *barrier.State, _ heap.Slot, old heap.Pointer) {
	if object := old.Address(); !t.g.marks.IsLive(object) {
		t.overwritten.Add(t.g.cycle.overwritten, object)
	}
}

// LoadWeak adds a referent to the snapshot, which has no path to it. The program
// could otherwise store it into an object that marking has already scanned.
func (t *thread) LoadWeak(s *barrier.State, slot heap.Slot, p heap.Pointer, _ heap.Strength) heap.Address {
	if t.g.cycle.stage == marking {
		t.BeforeStore(s, slot, p)
	}
	return p.Address()
}
