package barrier_test

import (
	"cmp"
	"testing"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/sched"
)

const (
	region               = barrier.RegionGranule
	skipped barrier.Card = 2
)

// testHeap has two regions, of which the second is flagged, and every table that a plan can name.
type testHeap struct {
	memory         *heap.Memory
	arena          heap.Arena
	free, flagged  heap.Span
	regions        barrier.RegionTable
	slotBits       heap.SlotBitmap
	objectBits     heap.Bitmap
	filter, marked barrier.CardTable
}

func newTestHeap(t *testing.T, narrow bool) *testHeap {
	memory := &heap.Memory{Narrow: narrow}
	t.Cleanup(func() {
		if err := memory.Close(); err != nil {
			t.Error(err)
		}
	})
	arena := memory.NewArena(2*region, 2*region, region)
	h := &testHeap{
		memory: memory, arena: arena, flagged: heap.SpanOf(arena.Start.Plus(region), region),
		regions: barrier.NewRegionTable(arena), slotBits: heap.NewSlotBitmap(arena), objectBits: heap.NewBitmap(arena),
		filter: barrier.NewCardTable(arena), marked: barrier.NewCardTable(arena),
	}
	h.regions.Set(h.flagged, true)
	return h
}

func (h *testHeap) Allocate(_ *mutator.Mutator, r mutator.Request) (heap.Span, error) {
	return h.free.Take(r.Want), nil
}

func (h *testHeap) Collect(*mutator.Mutator, mutator.Collection) {}

// run lays a scene out afresh, in a world whose design declares the tests of a plan.
func (h *testHeap) run(t *testing.T, plan barrier.Plan, program func(*scene) error) {
	// With no budget for TLABs, each object is placed at the start of free.
	world := mutator.NewWorld(mutator.Config{
		Coordinator: safepoint.NewCoordinator(sched.Guest(1)), Memory: h.memory, Counters: &metrics.Counters{},
		StackSlots: 100, Handles: 10, Tests: cmp.Or(plan.Tests(), barrier.NoTests),
	})
	s := &scene{testHeap: h, world: world}
	world.SetHooks(s)
	world.SetPlan(plan)
	world.SetBackend(h)
	err := world.Run("test", func(m *mutator.Mutator) error {
		s.m = m
		s.layOut()
		return program(s)
	})
	if err != nil {
		t.Fatal(err)
	}
}

// scene is a mutator with slots to access, and hooks that note their calls.
type scene struct {
	*testHeap
	barrier.NoHooks
	world *mutator.World
	m     *mutator.Mutator
	path  accessor
	plan  barrier.Plan

	root    mutator.Global
	places  []place
	targets []mutator.Ref
	calls   []call
}

// place is a slot in the first region or, with no holder, the root.
type place struct {
	holder     mutator.Ref
	slot       heap.Slot
	operations []operation

	hasSlotBit, hasObjectBit, onSkippedCard bool
}

// operation is one way to access a place, which holds old. If it loads, it returns what it found.
type operation struct {
	name          string
	loads, stores bool
	do            func(old, value mutator.Ref) mutator.Ref
}

func (s *scene) layOut() {
	const slots, cards, holdersPerCard = 3, 4, 4
	m := s.m
	names := [slots]string{"a", "b", "c"}
	class := m.DefineClass(heap.Layout{Name: "Holder", Refs: names[:]})
	var holders []mutator.Local
	for card := range heap.Size(cards) {
		s.free = heap.SpanOf(s.arena.Start.Plus(card*barrier.CardSize), barrier.CardSize)
		for range holdersPerCard / 2 {
			holders = append(holders, m.Hold(m.New(class)), m.Hold(m.NewRefArray(slots)))
		}
	}
	near := m.Hold(m.New(class))
	s.free = s.flagged
	far := m.New(class)
	s.targets, s.root = []mutator.Ref{mutator.Nil, m.Get(near), far}, m.NewGlobal(mutator.Nil)

	// Only some of the slots or objects on a card have a bit, so that the slow path must tell them apart.
	for i, held := range holders {
		holder, card := m.Get(held), i/holdersPerCard
		object := m.Address(holder)
		for index, name := range names {
			p := place{
				holder: holder, slot: object.Header().SlotsOf(object).At(index),
				hasSlotBit: card == 1 && index == 1, hasObjectBit: card == 2 && i%holdersPerCard < 2, onSkippedCard: card == 3,
			}
			if p.operations = s.onField(holder, class.RefField(name)); object.Header().IsArray() {
				p.operations = s.onElement(holder, index)
			}
			s.add(p, object)
		}
		s.places = append(s.places, place{operations: s.onRoot()})
	}
}

func (s *scene) add(p place, object heap.Address) {
	s.places = append(s.places, p)
	if p.hasSlotBit {
		s.slotBits.Claim(p.slot)
	}
	if p.hasObjectBit {
		s.objectBits.Claim(object)
	}
	if p.onSkippedCard {
		s.filter.Store(p.slot.Address(), skipped)
	}
}

func loadAndStore(load func() mutator.Ref, store func(mutator.Ref)) []operation {
	return []operation{
		{"load", true, false, func(_, _ mutator.Ref) mutator.Ref { return load() }},
		{"store", false, true, func(_, value mutator.Ref) mutator.Ref { store(value); return mutator.Nil }},
	}
}

func (s *scene) atomics(swap func(mutator.Ref) mutator.Ref, compareAndSwap func(expected, value mutator.Ref) bool) []operation {
	// No slot ever holds the first holder.
	absent := func() mutator.Ref { return s.places[0].holder }
	return []operation{
		{"swap", true, true, func(_, value mutator.Ref) mutator.Ref { return swap(value) }},
		{"compare-and-swap", true, true, func(old, value mutator.Ref) mutator.Ref {
			if !compareAndSwap(old, value) {
				return absent()
			}
			return old
		}},
		{"failing compare-and-swap", true, false, func(old, value mutator.Ref) mutator.Ref {
			if compareAndSwap(absent(), value) {
				return absent()
			}
			return old
		}},
	}
}

func (s *scene) onField(object mutator.Ref, f heap.RefField) []operation {
	return append(
		loadAndStore(func() mutator.Ref { return s.path.Load(object, f) }, func(value mutator.Ref) { s.path.Store(object, f, value) }),
		s.atomics(func(value mutator.Ref) mutator.Ref { return s.m.Swap(object, f, value) },
			func(expected, value mutator.Ref) bool { return s.m.CompareAndSwap(object, f, expected, value) })...)
}

func (s *scene) onElement(array mutator.Ref, i int) []operation {
	return append(
		loadAndStore(func() mutator.Ref { return s.path.LoadElement(array, i) }, func(value mutator.Ref) { s.path.StoreElement(array, i, value) }),
		s.atomics(func(value mutator.Ref) mutator.Ref { return s.m.SwapElement(array, i, value) },
			func(expected, value mutator.Ref) bool { return s.m.CompareAndSwapElement(array, i, expected, value) })...)
}

func (s *scene) onRoot() []operation {
	return loadAndStore(func() mutator.Ref { return s.m.LoadGlobal(s.root) }, func(value mutator.Ref) { s.m.StoreGlobal(s.root, value) })
}

// call is one call of a hook.
type call struct {
	Hook string
	// Slot is zero for a root.
	Slot heap.Slot
	// Given is the hook's argument, and Held what the slot held meanwhile.
	Given, Held heap.Pointer
	Access      barrier.Access
}

func (s *scene) note(hook string, state *barrier.State, slot heap.Slot, given heap.Pointer) {
	c := call{Hook: hook, Given: given, Held: slot.Load(), Access: state.Access}
	if s.arena.Contains(slot.Address()) {
		c.Slot = slot
	}
	s.calls = append(s.calls, c)
}

func (s *scene) Load(state *barrier.State, slot heap.Slot, p heap.Pointer) heap.Address {
	s.note("Load", state, slot, p)
	return p.Address()
}

func (s *scene) BeforeStore(state *barrier.State, slot heap.Slot, old heap.Pointer) {
	s.note("BeforeStore", state, slot, old)
}

func (s *scene) AfterStore(state *barrier.State, slot heap.Slot, value heap.Address) {
	s.note("AfterStore", state, slot, value.Coloured(0))
}
