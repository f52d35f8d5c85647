// Package remembered holds remembered sets: the places in the part of a heap that
// is not being collected that may point into the part that is. [Slots] names each
// slot exactly, and [CardSets] keeps sets of cards for each region.
package remembered

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

const slotsPerBuffer = 256

// Slots is a set of slots that mutators add to and pauses empty.
type Slots struct {
	// logged has a bit for each slot that is in queue, or in a mutator's buffer on its way there.
	logged heap.SlotBitmap
	queue  *barrier.Queue
	filled [slotsPerBuffer]heap.Slot
}

// NewSlots returns an empty set.
func NewSlots(arena heap.Arena) *Slots {
	return &Slots{logged: heap.NewSlotBitmap(arena), queue: barrier.NewQueue(slotsPerBuffer)}
}

// Add logs a slot, unless it is in the set already. The log is the calling mutator's, and is used for nothing else.
func (s *Slots) Add(log *barrier.Log, slot heap.Slot) {
	if s.logged.Claim(slot) {
		log.Add(s.queue, heap.Address(slot))
	}
}

// Contains reports whether a slot is in the set.
func (s *Slots) Contains(slot heap.Slot) bool { return s.logged.IsSet(slot) }

// Drain empties the set, and visits in batches the slots that are not nil. It is for one worker, in a pause that has flushed the barriers.
func (s *Slots) Drain(visit func([]heap.Slot)) {
	s.queue.Drain(func(entries []heap.Address) {
		heap.Prefetch(entries)
		filled := s.filled[:0]
		for _, entry := range entries {
			slot := heap.Slot(entry)
			if s.logged.UnsetAlone(slot); slot.Target() != 0 {
				filled = append(filled, slot)
			}
		}
		visit(filled)
	})
}

// Clear is Drain with nothing to visit.
func (s *Slots) Clear() { s.Drain(func([]heap.Slot) {}) }
