package barrier

import (
	"sync/atomic"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// Hooks are the slow paths. The plan says which accesses reach them, and [State.Access] describes the whole of each.
type Hooks interface {
	// Load returns the object that p, just read from slot, stands for.
	Load(s *State, slot heap.Slot, p heap.Pointer) heap.Address
	// LoadWeak is Load for a slot that does not keep its object alive, and is
	// called whatever the plan. The object must stay alive from now on or, if it
	// is too late for that, the result must be nil. The pointer is never nil.
	LoadWeak(s *State, slot heap.Slot, p heap.Pointer, strength heap.Strength) heap.Address
	// BeforeStore runs before old is overwritten. The slot may be a global
	// root, which is outside the heap.
	BeforeStore(s *State, slot heap.Slot, old heap.Pointer)
	// AfterStore runs after value was stored in a slot of the heap.
	AfterStore(s *State, slot heap.Slot, value heap.Address)
}

// Access is the load or store that a hook is called for.
type Access struct {
	// Object has the slot. It is zero for a root.
	Object heap.Address
	// Old is what the slot held, and New what a store puts there.
	Old heap.Pointer
	New heap.Address
}

// NoHooks does nothing. Embed it and override the hooks that a plan uses.
type NoHooks struct{}

// Load strips the colour.
func (NoHooks) Load(_ *State, _ heap.Slot, p heap.Pointer) heap.Address { return p.Address() }

// LoadWeak strips the colour, which is right if collections never overlap with mutators.
func (NoHooks) LoadWeak(_ *State, _ heap.Slot, p heap.Pointer, _ heap.Strength) heap.Address {
	return p.Address()
}

// BeforeStore does nothing.
func (NoHooks) BeforeStore(*State, heap.Slot, heap.Pointer) {}

// AfterStore does nothing.
func (NoHooks) AfterStore(*State, heap.Slot, heap.Address) {}

// State is one thread's side of the barriers. Only its owner uses it, except
// in a pause or handshake.
type State struct {
	heap.Format
	// Active is the steps of the plan in force, with the width of the heap's slots.
	Active Tests
	// overwritten is StoreBad, or Any if every store must take the slow path. Crossing
	// has only the bits that a Ref has. They restate the plan for the fewest instructions.
	overwritten heap.Pointer
	crossing    heap.Address
	plan

	Hooks  Hooks
	Access Access
	// Cards is a log for hooks that all mutators share. It takes any address.
	Cards Log
	// Mutator names the owner, unless that is a collector thread.
	Mutator string
	// Delayed is the time that hooks have spent on the collector's work, or waiting for it.
	Delayed time.Duration

	slowLoads, slowPreStores, slowPostStores Tally
	tallies                                  []*Tally

	Fence
}

// plan lets hooks read a State's Plan, which only SetPlan may replace.
type plan = Plan

// Init readies a State that has no barrier yet, and will count its slow paths in totals.
func (s *State) Init(format heap.Format, totals Totals) {
	s.Format, s.Hooks = format, NoHooks{}
	s.slowLoads.total, s.slowPreStores.total, s.slowPostStores.total = totals.loads, totals.preStores, totals.postStores
	s.tallies = []*Tally{&s.slowLoads, &s.slowPreStores, &s.slowPostStores}
	s.SetPlan(Plan{})
}

// SetPlan changes the fast paths.
func (s *State) SetPlan(p Plan) {
	p.AfterEveryStore = p.AfterEveryStore || p.StoreBad&andAfter != 0
	s.plan, s.Active = p, p.Tests()
	s.overwritten, s.crossing = p.StoreBad, p.Crossing
	if p.AfterEveryStore {
		s.overwritten = Any
	}
	if s.Narrow {
		s.Active |= Narrow
		s.crossing &= heap.Address(heap.Window - 1)
	}
}

// NewTally returns this thread's share of a counter.
func (s *State) NewTally(total *metrics.Counter) *Tally {
	s.tallies = append(s.tallies, &Tally{total: total})
	return s.tallies[len(s.tallies)-1]
}

// FlushTallies adds the thread's shares to their counters.
func (s *State) FlushTallies() {
	for _, t := range s.tallies {
		t.flush()
	}
}

// Fence is a word of a thread's own to fence on, since Go has no fence without one.
type Fence struct{ word uint64 }

// StoreLoad keeps earlier stores ahead of later loads.
func (f *Fence) StoreLoad() { atomic.AddUint64(&f.word, 0) }
