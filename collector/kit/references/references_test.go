package references_test

import (
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/epsilon"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// healedMeanwhile finds everything dead, while another collection gives each slot a new colour.
type healedMeanwhile struct{ references.InPause }

func (healedMeanwhile) Reached(slot heap.Slot, p heap.Pointer, _ heap.Strength) bool {
	slot.Store(p.Address().Coloured(1 << 12))
	return false
}

func (healedMeanwhile) Revive(heap.Slot) {}

func (healedMeanwhile) Finish() {}

func TestASlotThatIsHealedWhileItIsJudgedIsStillCleared(t *testing.T) {
	design := epsilon.Design()
	var processor *references.Processor
	design.New = func(env *collector.Env) collector.Collector {
		processor = references.NewProcessor(env, 1)
		return epsilon.Design().New(env)
	}
	h := collectortest.StartUnverified(t, design, collector.Config{Heap: heap.MiB})
	h.Do(func(m *mutator.Mutator) {
		weak := m.Hold(m.NewReference(heap.Weak, h.Node.New(m, 1), mutator.Nil))
		handle := m.NewWeakGlobal(m.Referent(m.Get(weak)))
		processor.Begin(false)
		processor.List(0).Discover(heap.Reference(m.Address(m.Get(weak))))
		processor.Settle(healedMeanwhile{})
		h.Expect(m.Cleared(m.Get(weak)) && m.LoadWeakGlobal(handle) == mutator.Nil, "a dead object is still referred to")
	})
}
