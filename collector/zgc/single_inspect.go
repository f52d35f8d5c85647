package zgc

import (
	"errors"
	"fmt"

	"example.com/gclab/heap"
)

// Resolve implements collector.Inspector.
func (z *single) Resolve(p heap.Pointer) (heap.Address, error) {
	g, object, colour := z.whole, p.Address(), p.Colour()&^onlyFinalizable
	if !z.arena.Contains(object) {
		return 0, errors.New("allocated: the address is outside the heap")
	}
	stale := z.markColour
	if g.phase == marking {
		stale ^= marked0 | marked1
	}
	switch {
	case colour == z.good, colour == remapped && g.phase == marking:
		return object, g.checkGood(object)
	case g.resurrectionBlocked.Load() && g.survives(z.current(nil, p), heap.Phantom):
		// Referents and weak roots are healed only when they are processed.
		return z.current(nil, p), nil
	case colour != stale || g.phase == marked:
		return 0, fmt.Errorf("colour: marking has left the pointer %v behind, while %04x is good", p, z.good)
	}
	return g.set.forwardingOf(object).resolve(object)
}

// Doomed implements collector.Inspector.
func (z *single) Doomed(p heap.Pointer, strength heap.Strength) bool {
	return z.whole.resurrectionBlocked.Load() && strength != heap.Final && !z.whole.survives(z.current(nil, p), strength)
}

// CheckEdge implements collector.Inspector. Resolve has checked all there is.
func (z *single) CheckEdge(heap.Slot, heap.Address) error { return nil }
