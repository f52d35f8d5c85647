package barrier_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

const (
	good heap.Colour = 1 << 8
	bad  heap.Colour = 1 << 9
)

// everyPlan returns each combination of a plan's fields, by the tests that it needs.
func everyPlan(h *testHeap) map[barrier.Tests][]barrier.Plan {
	type choice = func(*barrier.Plan)
	plans := []barrier.Plan{{}}
	vary := func(choices ...choice) {
		for _, plan := range slices.Clone(plans) {
			for _, choose := range choices {
				varied := plan
				choose(&varied)
				plans = append(plans, varied)
			}
		}
	}
	loads := []choice{func(p *barrier.Plan) { p.LoadBad = barrier.Always }}
	stores := []choice{
		func(p *barrier.Plan) { p.StoreBad = barrier.NonNil },
		func(p *barrier.Plan) { p.StoreBad = barrier.Any },
		func(p *barrier.Plan) { p.StoreBad = barrier.Always },
	}
	if !h.memory.Narrow {
		loads = append(loads, func(p *barrier.Plan) { p.LoadBad, p.Good = heap.Pointer(bad), good })
		stores = append(stores, func(p *barrier.Plan) { p.StoreBad, p.Good = heap.Pointer(bad), good })
	}
	vary(loads...)
	vary(stores...)
	vary(func(p *barrier.Plan) { p.Regions = h.regions })
	vary(func(p *barrier.Plan) { p.SlotBits = h.slotBits })
	vary(func(p *barrier.Plan) { p.ObjectBits = h.objectBits })
	vary(func(p *barrier.Plan) { p.AfterEveryStore = true })
	vary(func(p *barrier.Plan) { p.Crossing = ^heap.Address(region - 1) },
		func(p *barrier.Plan) {
			p.Crossing, p.Filter, p.SkipCardsWith = ^heap.Address(region-1), h.filter, skipped
		})
	vary(func(p *barrier.Plan) { p.Marked = h.marked },
		func(p *barrier.Plan) { p.Marked, p.PauseOnlyCards = h.marked, true })

	byTests := map[barrier.Tests][]barrier.Plan{}
	for _, plan := range plans {
		byTests[plan.Tests()] = append(byTests[plan.Tests()], plan)
	}
	return byTests
}

// accessor is what a Fast compiles again.
type accessor interface {
	Load(mutator.Ref, heap.RefField) mutator.Ref
	Store(mutator.Ref, heap.RefField, mutator.Ref)
	LoadElement(mutator.Ref, int) mutator.Ref
	StoreElement(mutator.Ref, int, mutator.Ref)
}

// on returns the mutator on one path, or nil if that does not serve its heap.
func on[P mutator.Path](m *mutator.Mutator) accessor {
	return mutator.Specialise(m, func(mutator.Fast[mutator.AnyBarrier]) accessor { return nil },
		mutator.On(func(m mutator.Fast[P]) accessor { return m }))
}

const (
	maskTests = barrier.ColourTest | barrier.OverwriteTest | barrier.CrossingTest
	allTests  = barrier.LoadTests | barrier.StoreTests | barrier.CardMark
)

func everyPath() map[string]func(*mutator.Mutator) accessor {
	return map[string]func(*mutator.Mutator) accessor{
		"a plain Mutator": func(m *mutator.Mutator) accessor { return m },
		"AnyBarrier": func(m *mutator.Mutator) accessor {
			return mutator.Specialise(m, func(m mutator.Fast[mutator.AnyBarrier]) accessor { return m })
		},
		"NoBarrier":           on[mutator.NoBarrier],
		"CardBarrier":         on[mutator.CardBarrier],
		"CrossingBarrier":     on[mutator.CrossingBarrier],
		"SlotBitBarrier":      on[mutator.SlotBitBarrier],
		"ColourBarrier":       on[mutator.ColourBarrier],
		"ColourStoreBarrier":  on[mutator.ColourStoreBarrier],
		"WideNoBarrier":       on[mutator.WideNoBarrier],
		"WideCardBarrier":     on[mutator.WideCardBarrier],
		"WideCrossingBarrier": on[mutator.WideCrossingBarrier],
		"WideSlotBitBarrier":  on[mutator.WideSlotBitBarrier],
		"narrow regions":      on[[barrier.Narrow | barrier.RegionTest]byte],
		"wide regions":        on[[barrier.RegionTest]byte],
		"narrow object bits":  on[[barrier.Narrow | barrier.ObjectBitTest]byte],
		"wide object bits":    on[[barrier.ObjectBitTest]byte],
		"narrow masks":        on[[barrier.Narrow | maskTests]byte],
		"wide masks":          on[[maskTests]byte],
		"narrow everything":   on[[barrier.Narrow | allTests]byte],
		"wide everything":     on[[allTests]byte],
	}
}

func TestPlansSendJustTheRightAccessesToTheHooks(t *testing.T) {
	// Few plans suit a specialised path, so those get more accesses each.
	const accessesPerPlan, accessesPerHeap = 20, 1000
	served := map[string]bool{}
	for _, narrow := range []bool{false, true} {
		h := newTestHeap(t, narrow)
		for tests, plans := range everyPlan(h) {
			h.run(t, plans[0], func(s *scene) error {
				for name, path := range everyPath() {
					if s.path = path(s.m); s.path == nil {
						continue
					}
					served[name] = true
					random := rand.New(rand.NewPCG(1, uint64(tests)))
					for i := range max(accessesPerHeap, accessesPerPlan*len(plans)) {
						if err := s.try(plans[i%len(plans)], random); err != nil {
							return fmt.Errorf("on %s, with narrow slots %t and the plan %+v: %w", name, narrow, s.plan, err)
						}
					}
				}
				return nil
			})
		}
	}
	for name := range everyPath() {
		if !served[name] {
			t.Errorf("%s served no plan", name)
		}
	}
}

// try makes one random access, and compares what it did with what the plan's fields promise.
func (s *scene) try(plan barrier.Plan, random *rand.Rand) error {
	s.plan = plan
	s.world.SetPlan(plan)
	p, old, value := pick(random, s.places), pick(random, s.targets), pick(random, s.targets)
	a := barrier.Access{Object: s.m.Address(p.holder), Old: s.m.Address(old).Coloured(plan.Good), New: s.m.Address(value)}
	if p.holder == mutator.Nil {
		s.m.StoreGlobal(s.root, old)
	} else {
		if plan.Good != 0 && random.IntN(2) == 0 {
			a.Old = a.Old.Address().Coloured(bad)
		}
		p.slot.Store(a.Old)
		s.marked.Store(p.slot.Address(), barrier.Clean)
	}

	s.calls = s.calls[:0]
	op := pick(random, p.operations)
	if found := op.do(old, value); op.loads && found != old {
		return fmt.Errorf("a %s of %+v found %v", op.name, a, s.m.Address(found))
	}
	var want []call
	left := a.Old
	if op.loads {
		want = s.callsOfLoad(p, a)
	}
	if op.stores {
		want, left = append(want, s.callsOfStore(p, a)...), a.New.Coloured(plan.Good)
	}
	if !slices.Equal(s.calls, want) {
		return fmt.Errorf("a %s of %+v called\n%+v, want\n%+v", op.name, a, s.calls, want)
	}
	if p.holder == mutator.Nil {
		if found := s.m.Address(s.m.LoadGlobal(s.root)); found != left.Address() {
			return fmt.Errorf("a %s of %+v left %v", op.name, a, found)
		}
		return nil
	}
	dirty := s.marked.Load(p.slot.Address()) == barrier.Dirty
	if p.slot.Load() != left || dirty != (op.stores && plan.Marked == s.marked) {
		return fmt.Errorf("a %s of %+v left %v, on a card that is dirty: %t", op.name, a, p.slot.Load(), dirty)
	}
	return nil
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func matches(p, mask heap.Pointer) bool {
	return mask == barrier.Any || mask == barrier.Always || p&mask != 0
}

func (s *scene) callsOfLoad(p place, a barrier.Access) []call {
	if matches(a.Old, s.plan.LoadBad) || s.plan.Regions == s.regions && s.flagged.Contains(a.Old.Address()) {
		return []call{{"Load", p.slot, a.Old, a.Old, barrier.Access{Object: a.Object, Old: a.Old}}}
	}
	return nil
}

func (s *scene) callsOfStore(p place, a barrier.Access) (calls []call) {
	plan := s.plan
	if matches(a.Old, plan.StoreBad) || plan.SlotBits == s.slotBits && p.hasSlotBit || plan.ObjectBits == s.objectBits && p.hasObjectBit {
		calls = append(calls, call{"BeforeStore", p.slot, a.Old, a.Old, a})
	}
	crosses := plan.Crossing != 0 && s.flagged.Contains(a.New) && (plan.Filter != s.filter || !p.onSkippedCard)
	if a.Object != 0 && (crosses || plan.AfterEveryStore || plan.StoreBad == barrier.Always) {
		calls = append(calls, call{"AfterStore", p.slot, a.New.Coloured(0), a.New.Coloured(plan.Good), a})
	}
	return calls
}
