package verify

import (
	"fmt"

	"example.com/gclab/heap"
)

// eachStrongRoot visits the roots in a fixed order, and names the one at which visit fails.
func (v *verifier) eachStrongRoot(visit func(heap.Pointer) *Error) *Error {
	for _, m := range v.world.Stopped() {
		stale, colour := m.Stack().Stale()
		for i, root := range m.Stack().Roots {
			if i >= stale {
				colour = m.Barrier().Good
			}
			if failure := visit(root.Coloured(colour)); failure != nil {
				failure.Root = fmt.Sprintf("stack slot %d of %s", i, m.Name())
				return failure
			}
		}
	}
	return eachSlot("global root", v.world.Roots().Tables()[0], visit)
}

// eachOtherRoot is eachStrongRoot for the roots that a pause may add or clear.
func (v *verifier) eachOtherRoot(visit func(heap.Pointer) *Error) *Error {
	unlessDoomed := func(p heap.Pointer) *Error {
		if p.Address() == 0 || v.inspector.Doomed(p, heap.Phantom) {
			return nil
		}
		return visit(p)
	}
	failure := eachSlot("pending reference", v.world.Roots().Tables()[1], visit)
	for _, table := range v.world.WeakRoots().Tables() {
		if failure == nil {
			failure = eachSlot("weak root", table, unlessDoomed)
		}
	}
	return failure
}

func eachSlot(kind string, table heap.Slots, visit func(heap.Pointer) *Error) *Error {
	for i := range table.Len() {
		if failure := visit(table.At(i).Load()); failure != nil {
			failure.Root = fmt.Sprintf("%s %d", kind, i)
			return failure
		}
	}
	return nil
}
