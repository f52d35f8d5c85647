package mutator

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

// This is the one source of every load and store of a reference. It takes its tests as a constant, and
// the compiler keeps only the steps among them. With askEachTime, each step costs one more branch instead.
//
// Go inlines a function only below a cost of 80. But it charges little for a closure that is handed
// to another function, and then inlines one that is called once up to a cost of 800. Each inlined
// call leaves a no-op instruction behind unless its line has work of its own, so the bodies are flat.

func inline(body func()) { body() }

func inlineRef(body func() Ref) Ref { return body() }

// These join the tests of an access.
const (
	// askEachTime stands for those of the plan in force.
	askEachTime barrier.Tests = 1 << 12
	// ofElement says that the access is to an array, and so has an index to check.
	ofElement barrier.Tests = 1 << 13
)

// place is a field's origin or, with ofElement, an index.
type place uint64

// load reads a field or an element.
func (m *Mutator) load(tests barrier.Tests, object Ref, at place) Ref {
	if heap.PlainAccess && tests&(barrier.Narrow|barrier.LoadTests|ofElement) == barrier.Narrow && object != Nil {
		return Ref(*(heap.Address(at) + heap.Address(object)*8).Half())
	}
	return inlineRef(func() Ref {
		s, t, origin := &m.barrier, tests, heap.Address(at)
		if object == Nil {
			panic(nilAccess{})
		}
		if t&askEachTime != 0 {
			t = s.Active
		}
		if tests&ofElement != 0 {
			if uint(at) >= uint((s.Base + heap.Address(object)*8).Length()) {
				panic(badIndex(at))
			}
			origin = s.Base + heap.Address(heap.ArrayBase) + heap.Address(at)*heap.Address(8-4*(t&barrier.Narrow))
		}
		slot := origin + heap.Address(object)*8
		if t&barrier.Narrow != 0 {
			r := heap.Ref(slot.LoadHalf())
			if t&barrier.LoadTests == 0 || (t&barrier.RegionTest == 0 || !s.InFlaggedRegion(r)) && (t&barrier.ColourTest == 0 || !s.TestsLoads()) {
				return Ref(r)
			}
		} else if p := heap.Pointer(slot.LoadWord()); t&barrier.ColourTest == 0 || !s.BadToLoad(p) {
			if r := heap.Ref(p >> heap.RefShift); t&barrier.RegionTest == 0 || r == 0 || !s.InFlaggedRegion(r) {
				return Ref(r)
			}
		}
		return Ref(s.LoadSlow(heap.Ref(object), origin))
	})
}

// store writes a field or an element.
//
//nolint:gocognit // a helper with more than one comparison would cost every store instructions
func (m *Mutator) store(tests barrier.Tests, object Ref, at place, value Ref) {
	inline(func() {
		s, t, slot := &m.barrier, tests, heap.Address(at)+heap.Address(object)*8
		if object == Nil {
			panic(nilAccess{})
		}
		if t&askEachTime != 0 {
			t = s.Active
		}
		if tests&ofElement != 0 {
			array := s.Base + heap.Address(object)*8
			if uint(at) >= uint(array.Length()) {
				panic(badIndex(at))
			}
			slot = array + heap.Address(heap.ArrayBase) + heap.Address(at)*heap.Address(8-4*(t&barrier.Narrow))
		}
		// A slot that is only written need not be in the cache, so it is read only while the plan asks, as one with colours always does.
		readsSlot := tests&(askEachTime|barrier.ColourTest) != 0
		if t&barrier.OverwriteTest != 0 && (readsSlot || s.TestsOverwrites()) {
			if t&barrier.Narrow != 0 {
				if s.BadToOverwrite(heap.Pointer(slot.LoadHalf()) << heap.RefShift) {
					goto slow
				}
			} else if s.BadToOverwrite(heap.Pointer(slot.LoadWord())) {
				goto slow
			}
		}
		if t&(barrier.SlotBitTest|barrier.ObjectBitTest|barrier.CrossingTest) != 0 {
			if t&(barrier.SlotBitTest|barrier.ObjectBitTest) != 0 &&
				(t&barrier.SlotBitTest != 0 && s.NearSlotBit(slot) || t&barrier.ObjectBitTest != 0 && s.NearObjectBit(heap.Ref(object))) {
				goto slow
			}
			if tests&(askEachTime|barrier.CrossingTest) != 0 && s.Crosses(slot, heap.Ref(value)) && value != Nil && (s.SkipCardsWith == 0 || !s.Filtered(slot)) {
				goto slow
			}
		}

		switch {
		case heap.PlainAccess && t&barrier.Narrow != 0:
			*slot.Half() = uint32(value)
		case !heap.PlainAccess && t&barrier.Narrow != 0:
			slot.StoreHalf(uint32(value))
		case tests&(askEachTime|barrier.ColourTest) != 0:
			slot.StoreWord(uint64(value)<<heap.RefShift | uint64(s.Good))
		default:
			slot.StoreWord(uint64(value) << heap.RefShift)
		}

		if t&barrier.CardMark != 0 {
			// Go inlines no release of a byte on arm64, so that is only for the plans that need it.
			if heap.PlainAccess || s.PauseOnlyCards {
				(s.Marked.Origin() + slot/heap.Address(barrier.CardSize)).PokeByte(byte(barrier.Dirty))
			} else {
				s.Marked.Store(slot, barrier.Dirty)
			}
		}
		return

	slow:
		s.StoreSlow(heap.Ref(object), slot, heap.Ref(value))
	})
}
