package mutator

import "example.com/gclab/heap"

// Global is a root that belongs to no frame, like a native handle. Any mutator may use it until it is freed.
type Global struct{ slot heap.Slot }

// NewGlobal returns a root that holds r.
func (m *Mutator) NewGlobal(r Ref) Global {
	g := Global{m.world.globals.allocate()}
	m.StoreGlobal(g, r)
	return g
}

// LoadGlobal reads a global root.
func (m *Mutator) LoadGlobal(g Global) Ref { return m.ref(m.barrier.LoadRoot(handleSlot(g.slot))) }

// StoreGlobal writes a global root.
func (m *Mutator) StoreGlobal(g Global, r Ref) { m.barrier.StoreRoot(handleSlot(g.slot), m.Address(r)) }

// FreeGlobal gives a root up. It must not be used again.
func (m *Mutator) FreeGlobal(g Global) {
	m.StoreGlobal(g, Nil)
	m.world.globals.release(g.slot)
}

// WeakGlobal is a handle that keeps nothing alive. It becomes nil when a phantom reference would be cleared.
type WeakGlobal struct{ slot heap.Slot }

// NewWeakGlobal returns a weak handle to r.
func (m *Mutator) NewWeakGlobal(r Ref) WeakGlobal {
	g := WeakGlobal{m.world.weakGlobals.allocate()}
	m.barrier.StoreWeak(0, g.slot, m.Address(r))
	return g
}

// LoadWeakGlobal returns a weak handle's object, or Nil if that has died.
func (m *Mutator) LoadWeakGlobal(g WeakGlobal) Ref {
	return m.ref(m.barrier.LoadWeak(0, handleSlot(g.slot), heap.Phantom))
}

// FreeWeakGlobal gives a weak handle up. It must not be used again.
func (m *Mutator) FreeWeakGlobal(g WeakGlobal) {
	m.barrier.StoreWeak(0, handleSlot(g.slot), 0)
	m.world.weakGlobals.release(g.slot)
}

func handleSlot(slot heap.Slot) heap.Slot {
	if slot == 0 {
		panic(nilAccess{})
	}
	return slot
}
