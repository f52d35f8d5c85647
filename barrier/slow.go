package barrier

import "example.com/gclab/heap"

// Where these take an object, that is zero for a root.

// LoadSlow reads a slot of an object, through any hook that the plan asks for.
// It takes an origin as in heap.RefField, so that no fast path need work out the address.
//
//go:noinline
func (s *State) LoadSlow(object heap.Ref, origin heap.Address) heap.Ref {
	slot := s.SlotAt(origin + heap.Address(object)*heap.Address(heap.Word))
	return s.Ref(s.resolve(s.Address(object), slot, slot.Load()))
}

// LoadRoot reads a slot outside the heap.
func (s *State) LoadRoot(slot heap.Slot) heap.Address { return s.resolve(0, slot, slot.Load()) }

func (s *State) resolve(object heap.Address, slot heap.Slot, p heap.Pointer) heap.Address {
	if !s.BadToLoad(p) && (s.Active&RegionTest == 0 || !s.Regions.Flagged(p.Address())) {
		return p.Address()
	}
	s.slowLoads.Add(1)
	s.Access = Access{Object: object, Old: p}
	return s.Hooks.Load(s, slot, p)
}

// LoadWeak reads a referent or a weak root.
func (s *State) LoadWeak(object heap.Address, slot heap.Slot, strength heap.Strength) heap.Address {
	p := slot.Load()
	if p.Address() == 0 {
		return 0
	}
	s.Access = Access{Object: object, Old: p}
	return s.Hooks.LoadWeak(s, slot, p, strength)
}

// StoreWeak writes a referent as nil, or a weak root as anything. What it overwrites
// was not being kept alive, so only a plan that asks whatever the old value hears of it.
func (s *State) StoreWeak(object heap.Address, slot heap.Slot, value heap.Address) {
	s.Access = Access{object, slot.Load(), value}
	s.beforeStore(slot, s.StoreBad&Any)
	slot.Store(value.Coloured(s.Good))
}

// StoreRoot writes a reference into a slot outside the heap.
func (s *State) StoreRoot(slot heap.Slot, value heap.Address) {
	s.Access = Access{0, slot.Load(), value}
	s.beforeStore(slot, s.StoreBad)
	slot.Store(value.Coloured(s.Good))
}

// StoreSlow writes the slot at an address in an object, between any hooks that the plan asks for.
//
//go:noinline
func (s *State) StoreSlow(object heap.Ref, at heap.Address, value heap.Ref) {
	slot := s.SlotAt(at)
	access := Access{Object: s.Object(object), New: s.Address(value)}
	if !s.IgnoresOld || s.Active&(OverwriteTest|SlotBitTest|ObjectBitTest) != 0 {
		access.Old = slot.Load()
		s.Access = access
		s.beforeStore(slot, s.StoreBad)
	}
	slot.Store(access.New.Coloured(s.Good))
	s.afterStore(slot, access)
}

func (s *State) beforeStore(slot heap.Slot, bad heap.Pointer) {
	a := &s.Access
	if (a.Old|Any)&bad != 0 ||
		a.Object != 0 && (s.Active&SlotBitTest != 0 && s.SlotBits.IsSet(slot) || s.Active&ObjectBitTest != 0 && s.ObjectBits.IsSet(a.Object)) {
		s.slowPreStores.Add(1)
		s.Hooks.BeforeStore(s, slot, a.Old)
	}
}

func (s *State) afterStore(slot heap.Slot, a Access) {
	at := slot.Address()
	if s.Active&CardMark != 0 {
		s.Marked.Store(at, Dirty)
	}
	if s.AfterEveryStore || (at^a.New)&s.Crossing != 0 && a.New != 0 && (s.SkipCardsWith == 0 || s.Filter.Load(at)&s.SkipCardsWith == 0) {
		s.slowPostStores.Add(1)
		s.Access = a
		s.Hooks.AfterStore(s, slot, a.New)
	}
}

// Swap atomically stores value in a slot of the heap and returns what was there.
func (s *State) Swap(object heap.Address, slot heap.Slot, value heap.Address) heap.Address {
	if s.Active&^(Narrow|CrossingTest|CardMark) == 0 {
		// Reading first would fetch a shared line twice: to read it, and then to own it.
		old := slot.Swap(value.Coloured(0))
		s.afterStore(slot, Access{object, old, value})
		return old.Address()
	}
	for {
		p := slot.Load()
		if old := s.resolve(object, slot, p); s.replace(slot, Access{object, p, value}) {
			return old
		}
	}
}

// CompareAndSwap atomically stores value in a slot of the heap if it refers to expected.
func (s *State) CompareAndSwap(object heap.Address, slot heap.Slot, expected, value heap.Address) bool {
	for {
		// Comparing after the load barrier makes two copies of one object equal.
		// If the barrier healed the slot, replace fails and the loop reads it again.
		p := slot.Load()
		if s.resolve(object, slot, p) != expected {
			return false
		}
		if s.replace(slot, Access{object, p, value}) {
			return true
		}
	}
}

func (s *State) replace(slot heap.Slot, a Access) bool {
	if s.Active&(StoreTests|CardMark) == 0 {
		return slot.CompareAndSwap(a.Old, a.New.Coloured(s.Good))
	}
	s.Access = a
	s.beforeStore(slot, s.StoreBad)
	if !slot.CompareAndSwap(a.Old, a.New.Coloured(s.Good)) {
		return false
	}
	s.afterStore(slot, a)
	return true
}
