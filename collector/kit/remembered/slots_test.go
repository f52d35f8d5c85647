package remembered_test

import (
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"example.com/gclab/barrier"
	"example.com/gclab/collector/kit/remembered"
	"example.com/gclab/heap"
)

// atBothWidths gives a test an empty set and slots for several buffers, of which every third is nil.
func atBothWidths(t *testing.T, test func(*testing.T, *remembered.Slots, []heap.Slot)) {
	for name, narrow := range map[string]bool{"wide": false, "narrow": true} {
		t.Run(name, func(t *testing.T) {
			arena := newArena(t, narrow)
			slots := make([]heap.Slot, 1000)
			for i, slot := 0, arena.Memory.Format().SlotAt(arena.Start); i < len(slots); i, slot = i+1, slot.Next() {
				if slots[i] = slot; i%3 != 0 {
					slot.SetTarget(arena.Start)
				}
			}
			test(t, remembered.NewSlots(arena), slots)
		})
	}
}

func drained(set *remembered.Slots) (slots []heap.Slot) {
	set.Drain(func(batch []heap.Slot) { slots = append(slots, batch...) })
	return slices.Sorted(slices.Values(slots))
}

func eachFilledOnce(slots []heap.Slot) []heap.Slot {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(slots))), func(s heap.Slot) bool { return s.Target() == 0 })
}

func TestSlotsGiveBackEachFilledSlotOnce(t *testing.T) {
	atBothWidths(t, func(t *testing.T, set *remembered.Slots, slots []heap.Slot) {
		rapid.Check(t, func(t *rapid.T) {
			var log barrier.Log
			added := rapid.SliceOf(rapid.SampledFrom(slots)).Draw(t, "added")
			for _, slot := range added {
				set.Add(&log, slot)
			}
			log.Flush()
			for _, slot := range slots {
				if set.Contains(slot) != slices.Contains(added, slot) {
					t.Fatalf("the set contains %v: %t", slot, set.Contains(slot))
				}
			}
			if rapid.Bool().Draw(t, "clear") {
				set.Clear()
				added = nil
			}
			if got, want := drained(set), eachFilledOnce(added); !slices.Equal(got, want) || slices.ContainsFunc(slots, set.Contains) {
				t.Fatalf("it gave %v, want %v and an empty set", got, want)
			}
		})
	})
}

func TestMutatorsThatAddTheSameSlotsLogEachOnce(t *testing.T) {
	atBothWidths(t, func(t *testing.T, set *remembered.Slots, slots []heap.Slot) {
		want := eachFilledOnce(slots)
		for range 50 {
			var mutators sync.WaitGroup
			for range 4 {
				mutators.Go(func() {
					var log barrier.Log
					defer log.Flush()
					for _, slot := range slots {
						set.Add(&log, slot)
					}
				})
			}
			mutators.Wait()
			if got := drained(set); !slices.Equal(got, want) {
				t.Fatalf("it gave %d slots, want %d", len(got), len(want))
			}
		}
	})
}
