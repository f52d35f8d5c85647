package zgc

import (
	"errors"
	"fmt"
	"math/bits"

	"example.com/gclab/heap"
)

// Resolve implements collector.Inspector.
func (z *generational) Resolve(p heap.Pointer) (heap.Address, error) {
	object := p.Address()
	switch {
	case !z.arena.Contains(object):
		return 0, errors.New("allocated: the address is outside the heap")
	case bits.OnesCount16(uint16(p.Colour()&anyRemapped)) != 1:
		return 0, fmt.Errorf("colour: the pointer %v does not have one remapped bit", p)
	}
	if _, f := z.staleForwarding(p); f != nil {
		return f.resolve(object)
	}
	return object, errors.Join(z.young.checkGood(object), z.old.checkGood(object))
}

// Doomed implements collector.Inspector.
func (z *generational) Doomed(p heap.Pointer, strength heap.Strength) bool {
	object, err := z.Resolve(p)
	return err == nil && z.old.resurrectionBlocked.Load() && strength != heap.Final && !z.old.survives(object, strength)
}

// CheckEdge implements collector.Inspector.
func (z *generational) CheckEdge(slot heap.Slot, target heap.Address) error {
	needed := !z.pages.isOld(target) || slot.Load().Colour() == z.palette.storeGood()
	// Bits are made after a page has been promoted, and follow a page's objects once all have moved.
	settled := len(z.flipped) == 0 && !z.moving.Load()
	if needed && settled && z.pages.isOld(slot.Address()) && !z.remembered.has(slot) {
		return errors.New("remembered: an old slot that a young cycle must see is not in the remembered set")
	}
	return nil
}
