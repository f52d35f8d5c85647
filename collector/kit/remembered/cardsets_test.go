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

const region = 64 * heap.KiB

func newArena(t *testing.T, narrow bool) heap.Arena {
	memory := &heap.Memory{Narrow: narrow}
	t.Cleanup(func() {
		if err := memory.Close(); err != nil {
			t.Error(err)
		}
	})
	return memory.NewArena(4*region, 4*region, region)
}

// merged returns the cards that a set dirties, and leaves the table clean.
func merged(sets *remembered.CardSets, arena heap.Arena, table barrier.CardTable) (cards []heap.Address) {
	for rest := arena.Span; !rest.Empty(); {
		sets.Merge(1, rest.Take(region), table)
	}
	for rest := arena.Span; !rest.Empty(); {
		for run := table.TakeDirty(&rest, 3*barrier.CardSize); !run.Empty(); {
			cards = append(cards, run.Take(barrier.CardSize).Start)
		}
	}
	return cards
}

func TestRememberedSetAgreesWithAList(t *testing.T) {
	arena := newArena(t, false)
	table := barrier.NewCardTable(arena)
	// The second has one bitmap for four regions, and so must coarsen.
	for _, budget := range []heap.Size{region, 0} {
		sets := remembered.NewCardSets(arena, region, 2, budget)
		rapid.Check(t, func(t *rapid.T) {
			sets.Clear(1)
			var want []heap.Address
			additions := remembered.Additions{To: sets}
			for _, offset := range rapid.SliceOf(rapid.IntRange(0, int(arena.Size())-1)).Draw(t, "offsets") {
				a := arena.Start.Plus(heap.Size(offset))
				additions.Add(1, a)
				want = append(want, a.AlignDown(barrier.CardSize))
			}
			additions.Flush()
			want = slices.Compact(slices.Sorted(slices.Values(want)))
			got := merged(sets, arena, table)
			for _, card := range want {
				if !sets.Contains(1, card) || sets.Contains(0, card) || !slices.Contains(got, card) {
					t.Fatalf("card %v is missing, or in the wrong set", card)
				}
			}
			if sets.Len(1) != len(got) || budget > 0 && len(got) != len(want) {
				t.Fatalf("%d cards were added; the set counts %d and gives %d", len(want), sets.Len(1), len(got))
			}
		})
	}
}

func TestConcurrentAddsLoseNoCard(t *testing.T) {
	const adders = 4
	arena := newArena(t, false)
	sets, table := remembered.NewCardSets(arena, region, 2, region), barrier.NewCardTable(arena)
	for range 200 {
		var wg sync.WaitGroup
		for i := range heap.Size(adders) {
			wg.Go(func() {
				additions := remembered.Additions{To: sets}
				defer additions.Flush()
				for a := arena.Start.Plus(i * barrier.CardSize); a < arena.End; a = a.Plus(adders * barrier.CardSize) {
					additions.Add(1, a)
				}
			})
		}
		wg.Wait()
		if got, want := len(merged(sets, arena, table)), int(arena.Size()/barrier.CardSize); got != want {
			t.Fatalf("the set has %d cards, want %d", got, want)
		}
		sets.Clear(1)
	}
}
