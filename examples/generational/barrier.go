package main

import (
	"errors"

	"example.com/gclab/barrier"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/heap"
)

// AfterStore is the barrier's slow path. It runs on the mutator's goroutine.
func (a *appel) AfterStore(s *barrier.State, slot heap.Slot, value heap.Address) {
	if a.oldToYoung(slot, value) {
		a.remembered.Add(&s.Cards, slot)
	}
}

func (a *appel) oldToYoung(slot heap.Slot, value heap.Address) bool {
	return a.zones.Of(slot.Address())&evacuate.Young == 0 && a.zones.Of(value)&evacuate.Young != 0
}

// CheckEdge holds the barrier to its promise.
func (a *appel) CheckEdge(slot heap.Slot, target heap.Address) error {
	if a.oldToYoung(slot, target) && !a.remembered.Contains(slot) {
		return errors.New("remembered: an old slot points to a young object, but was not logged")
	}
	return nil
}
