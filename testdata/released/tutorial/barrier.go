package main

import (
	"errors"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/heap"
)

const slotsPerBuffer = 256

// rememberedSlots is the write barrier. It logs each old slot that is given a young object, once.
type rememberedSlots struct {
	barrier.NoHooks
	zones evacuate.Zones
	// logged has a bit for each slot that is in queue, or in a mutator's buffer on its way there.
	logged heap.Bitmap
	queue  *barrier.Queue
}

func newRememberedSlots(env *collector.Env, arena heap.Arena, zones evacuate.Zones) *rememberedSlots {
	r := &rememberedSlots{zones: zones, logged: heap.NewBitmap(arena), queue: barrier.NewQueue(slotsPerBuffer)}
	// A slot and a value in the same granule are of the same generation.
	env.SetBarriers(barrier.Plan{Crossing: ^heap.Address(granule - 1)}, r)
	return r
}

// AfterStore is the slow path. It runs on the mutator's goroutine.
func (r *rememberedSlots) AfterStore(s *barrier.State, slot heap.Slot, value heap.Address) {
	if r.oldToYoung(slot, value) && r.logged.Claim(slot.Address()) {
		s.Cards.Add(r.queue, slot.Address())
	}
}

func (r *rememberedSlots) oldToYoung(slot heap.Slot, value heap.Address) bool {
	return r.zones.Of(slot.Address())&evacuate.Young == 0 && r.zones.Of(value)&evacuate.Young != 0
}

// drain visits and forgets every logged slot. It is for pauses that have flushed the barriers.
func (r *rememberedSlots) drain(visit func(heap.Slot)) {
	r.queue.Drain(func(slots []heap.Address) {
		for _, slot := range slots {
			r.logged.UnsetAlone(slot)
			visit(heap.Slot(slot))
		}
	})
}

func (r *rememberedSlots) check(slot heap.Slot, target heap.Address) error {
	if r.oldToYoung(slot, target) && !r.logged.IsSet(slot.Address()) {
		return errors.New("remembered: an old slot points to a young object, but was not logged")
	}
	return nil
}
