package barrier

import "example.com/gclab/heap"

// Go inlines a function only below a cost of 80, and charges 57 for a direct
// call but 17 for a call through a parameter. So each fast path takes its slow
// path as a parameter, as it does any step that would not fit. Once inlined, the
// steps are inlined in turn. An inlined call leaves a no-op instruction behind
// unless its line has work of its own, so the chains are kept short.

type (
	loadStep  = func(*State, heap.Slot, heap.Pointer) heap.Address
	storeStep = func(*State, heap.Slot, heap.Address)
	storeTest = func(*State, heap.Slot, heap.Address) bool
)

// Load reads a reference.
func (s *State) Load(slot heap.Slot) heap.Address {
	return s.load(slot, slot.Load(), (*State).loadSlow)
}

func (s *State) load(slot heap.Slot, p heap.Pointer, slow loadStep) (object heap.Address) {
	if object = p.Address(); (p+always)&s.LoadBad != 0 {
		object = slow(s, slot, p)
	}
	return object
}

//go:noinline
func (s *State) loadSlow(slot heap.Slot, p heap.Pointer) heap.Address {
	s.Tally.Add(slowLoads, 1)
	return s.Hooks.Load(s, slot, p)
}

// LoadWeak reads a referent or a weak root.
func (s *State) LoadWeak(slot heap.Slot, strength heap.Strength) heap.Address {
	p := slot.Load()
	if p.Address() == 0 {
		return 0
	}
	return s.Hooks.LoadWeak(s, slot, p, strength)
}

// StoreWeak writes a referent as nil, or a weak root as anything. What it
// overwrites was not being kept alive, so only a plan that asks for every store hears of it.
func (s *State) StoreWeak(slot heap.Slot, value heap.Address) {
	if s.StoreBad&always != 0 {
		s.beforeStore(slot, slot.Load())
	}
	slot.Store(value.Coloured(s.Good))
}

// Store writes a reference into a slot of the heap.
func (s *State) Store(slot heap.Slot, value heap.Address) { s.store(slot, value, (*State).storeTested) }

func (s *State) store(slot heap.Slot, value heap.Address, tested storeStep) {
	if s.onlyMarked.biased != 0 {
		slot.Store(value.Coloured(0))
		s.onlyMarked.Store(heap.Address(slot), Dirty)
	} else {
		tested(s, slot, value)
	}
}

func (s *State) storeTested(slot heap.Slot, value heap.Address) {
	s.storeUnless(slot, value, (*State).storeIsSlow, (*State).storeSlow)
}

func (s *State) storeUnless(slot heap.Slot, value heap.Address, isSlow storeTest, slow storeStep) {
	if isSlow(s, slot, value) {
		slow(s, slot, value)
	} else {
		slot.Store(value.Coloured(0) | s.good)
	}
}

func (s *State) storeIsSlow(slot heap.Slot, value heap.Address) bool {
	return (heap.Address(slot)^value)&s.suspect != 0 && s.overwritesOr(slot, value, (*State).crosses)
}

func (s *State) overwritesOr(slot heap.Slot, value heap.Address, crosses storeTest) bool {
	// A slot that is only written need not be in the cache, so it is read only if the plan asks.
	return s.overwritten != 0 && (slot.Load()+always)&s.overwritten != 0 || crosses(s, slot, value)
}

func (s *State) crosses(slot heap.Slot, value heap.Address) bool {
	return (heap.Address(slot)^value)&s.Crossing != 0 && value != 0 && (s.Spared == 0 || s.Filter.Load(heap.Address(slot))&s.Spared == 0)
}

//go:noinline
func (s *State) storeSlow(slot heap.Slot, value heap.Address) {
	if s.StoreBad != 0 {
		if old := slot.Load(); s.overwriteIsSlow(old) {
			s.beforeStore(slot, old)
		}
	}
	slot.Store(value.Coloured(s.Good))
	s.afterStore(slot, value)
}

func (s *State) afterStore(slot heap.Slot, value heap.Address) {
	if s.Marked.biased != 0 {
		s.Marked.Store(heap.Address(slot), Dirty)
	}
	if s.crosses(slot, value) || s.StoreBad&always != 0 {
		s.Tally.Add(slowPostStores, 1)
		s.Hooks.AfterStore(s, slot, value)
	}
}

func (s *State) overwriteIsSlow(old heap.Pointer) bool { return (old|always)&s.StoreBad != 0 }

func (s *State) beforeStore(slot heap.Slot, old heap.Pointer) {
	s.Tally.Add(slowPreStores, 1)
	s.Hooks.BeforeStore(s, slot, old)
}

// StoreRoot writes a reference into a slot outside the heap.
func (s *State) StoreRoot(slot heap.Slot, value heap.Address) {
	if old := slot.Load(); s.overwriteIsSlow(old) {
		s.beforeStore(slot, old)
	}
	slot.Store(value.Coloured(s.Good))
}

// Swap atomically stores value in a slot of the heap and returns what was there.
func (s *State) Swap(slot heap.Slot, value heap.Address) heap.Address {
	if s.LoadBad|s.StoreBad == 0 {
		// Reading first would fetch a shared line twice: to read it, and then to own it.
		old := slot.Swap(value.Coloured(s.Good))
		s.afterStore(slot, value)
		return old.Address()
	}
	for {
		p := slot.Load()
		if old := s.load(slot, p, (*State).loadSlow); s.replace(slot, p, value) {
			return old
		}
	}
}

// CompareAndSwap atomically stores value in a slot of the heap if it refers to expected.
func (s *State) CompareAndSwap(slot heap.Slot, expected, value heap.Address) bool {
	for {
		// Comparing after the load barrier makes two copies of one object equal.
		// If the barrier healed the slot, replace fails and the loop reads it again.
		p := slot.Load()
		if s.load(slot, p, (*State).loadSlow) != expected {
			return false
		}
		if s.replace(slot, p, value) {
			return true
		}
	}
}

func (s *State) replace(slot heap.Slot, old heap.Pointer, value heap.Address) bool {
	if s.overwriteIsSlow(old) {
		s.beforeStore(slot, old)
	}
	if !slot.CompareAndSwap(old, value.Coloured(s.Good)) {
		return false
	}
	s.afterStore(slot, value)
	return true
}

// Copy copies references between two runs of equal length, which may overlap.
func (s *State) Copy(to, from heap.Slots) {
	if to.First <= from.First {
		for i := range from.Len() {
			s.Store(to.At(i), s.Load(from.At(i)))
		}
		return
	}
	for i := from.Len() - 1; i >= 0; i-- {
		s.Store(to.At(i), s.Load(from.At(i)))
	}
}
