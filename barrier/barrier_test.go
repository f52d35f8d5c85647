package barrier_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

const region = 64 * heap.KiB

func newArena(t *testing.T) heap.Arena {
	memory := &heap.Memory{}
	t.Cleanup(func() {
		if err := memory.Close(); err != nil {
			t.Error(err)
		}
	})
	return memory.NewArena(4*region, 4*region, region)
}

// merged returns the cards that a set dirties, and leaves the table clean.
func merged(sets *barrier.RememberedSets, arena heap.Arena, table barrier.CardTable) (cards []heap.Address) {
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
	arena := newArena(t)
	table := barrier.NewCardTable(arena)
	// The second has one bitmap for four regions, and so must coarsen.
	for _, budget := range []heap.Size{region, 0} {
		sets := barrier.NewRememberedSets(arena, region, 2, budget)
		rapid.Check(t, func(t *rapid.T) {
			sets.Clear(1)
			var want []heap.Address
			additions := barrier.Additions{To: sets}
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
	arena := newArena(t)
	sets, table := barrier.NewRememberedSets(arena, region, 2, region), barrier.NewCardTable(arena)
	for range 200 {
		var wg sync.WaitGroup
		for i := range heap.Size(adders) {
			wg.Go(func() {
				additions := barrier.Additions{To: sets}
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

// spy notes which hooks were called.
type spy struct {
	barrier.NoHooks
	calls []string
}

func (s *spy) Load(_ *barrier.State, _ heap.Slot, p heap.Pointer) heap.Address {
	s.calls = append(s.calls, "load")
	return p.Address()
}

func (s *spy) BeforeStore(*barrier.State, heap.Slot, heap.Pointer) {
	s.calls = append(s.calls, "before")
}
func (s *spy) AfterStore(*barrier.State, heap.Slot, heap.Address) { s.calls = append(s.calls, "after") }

func TestPlansSendJustTheRightAccessesToTheHooks(t *testing.T) {
	arena := newArena(t)
	slot, near, far := heap.Slot(arena.Start), arena.Start.Plus(64), arena.Start.Plus(region)
	young, marked := barrier.NewCardTable(arena), barrier.NewCardTable(arena)
	young.Set(arena.Span, barrier.Young)
	crossing := ^heap.Address(region - 1)
	for name, c := range map[string]struct {
		plan       barrier.Plan
		old        heap.Pointer
		value      heap.Address
		load, want string
	}{
		"no barrier":        {barrier.Plan{}, near.Coloured(0), far, "[]", "[]"},
		"good colour":       {barrier.Plan{LoadBad: barrier.BadUnless(barrier.Marked0)}, near.Coloured(barrier.Marked0), far, "[]", "[]"},
		"bad colour":        {barrier.Plan{LoadBad: barrier.BadUnless(barrier.Marked0)}, near.Coloured(barrier.Remapped), far, "[load]", "[]"},
		"nil over object":   {barrier.Plan{StoreBad: barrier.NonNil}, near.Coloured(0), 0, "[]", "[before]"},
		"object over nil":   {barrier.Plan{StoreBad: barrier.NonNil}, 0, far, "[]", "[]"},
		"same region":       {barrier.Plan{Crossing: crossing}, 0, near, "[]", "[]"},
		"nil never leaves":  {barrier.Plan{Crossing: crossing}, 0, 0, "[]", "[]"},
		"other region":      {barrier.Plan{Crossing: crossing}, 0, far, "[]", "[after]"},
		"young card":        {barrier.Plan{Crossing: crossing, Filter: young, Spared: barrier.Young}, 0, far, "[]", "[]"},
		"card mark":         {barrier.Plan{Marked: marked}, 0, far, "[]", "[]"},
		"card and snapshot": {barrier.Plan{Marked: marked, StoreBad: barrier.NonNil}, near.Coloured(0), far, "[]", "[before]"},
		"card and region":   {barrier.Plan{Marked: marked, Crossing: crossing}, 0, near, "[]", "[]"},
		"card and colour":   {barrier.Plan{Marked: marked, Good: barrier.Marked0}, 0, far, "[]", "[]"},
		"everything":        {barrier.Plan{LoadBad: barrier.Always, StoreBad: barrier.Always}, 0, 0, "[load]", "[before after]"},
	} {
		hooks := &spy{}
		s := barrier.State{Hooks: hooks, Tally: barrier.NewTotals(&metrics.Counters{}).NewTally()}
		s.SetPlan(c.plan)
		slot.Store(c.old)
		if got := s.Load(slot); got != c.old.Address() || fmt.Sprint(hooks.calls) != c.load {
			t.Errorf("%s: the load gave %v and called %v", name, got, hooks.calls)
		}
		hooks.calls = nil
		if s.Store(slot, c.value); slot.Load() != c.value.Coloured(c.plan.Good) || fmt.Sprint(hooks.calls) != c.want {
			t.Errorf("%s: the store left %v and called %v", name, slot.Load(), hooks.calls)
		}
		checkMarked := func(access string) {
			if dirty := marked.Load(slot.Address()) == barrier.Dirty; dirty != (c.plan.Marked == marked) {
				t.Errorf("%s: after the %s, the card is dirty: %v", name, access, dirty)
			}
			marked.Store(slot.Address(), barrier.Clean)
		}
		checkMarked("store")

		slot.Store(c.old)
		hooks.calls = nil
		got := s.Swap(slot, c.value)
		stores := slices.DeleteFunc(hooks.calls, func(call string) bool { return call == "load" })
		if got != c.old.Address() || slot.Load() != c.value.Coloured(c.plan.Good) || fmt.Sprint(stores) != c.want {
			t.Errorf("%s: the swap gave %v, left %v and called %v", name, got, slot.Load(), stores)
		}
		checkMarked("swap")
	}
}
