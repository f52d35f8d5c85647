package mutator

import (
	"slices"
	"unsafe"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

// Path names one compilation of the fast paths. It is an array of as many bytes as its [barrier.Tests]
// say, since Go compiles generic code apart for each size, and the size is then a constant.
type Path interface{ comparable }

// The paths of the built-in collectors. Any other set of tests makes a path in the same way.
type (
	// NoBarrier is for epsilon and the textbook tracing collectors.
	NoBarrier [barrier.Narrow]byte
	// CardBarrier is for Serial, Parallel and CMS.
	CardBarrier [barrier.Narrow | barrier.CardMark]byte
	// CrossingBarrier is for G1, and for any barrier that looks at the old value or for a crossing.
	CrossingBarrier [barrier.Narrow | barrier.OverwriteTest | barrier.CrossingTest]byte
	// SlotBitBarrier is for reference counting.
	SlotBitBarrier [barrier.Narrow | barrier.SlotBitTest]byte
	// ColourBarrier is for ZGC with one generation.
	ColourBarrier [barrier.WatermarkTest | barrier.ColourTest]byte
	// ColourStoreBarrier is for ZGC with two.
	ColourStoreBarrier [barrier.WatermarkTest | barrier.ColourTest | barrier.OverwriteTest]byte

	// WideNoBarrier is NoBarrier with 8-byte references.
	WideNoBarrier [0]byte
	// WideCardBarrier is CardBarrier with 8-byte references.
	WideCardBarrier [barrier.CardMark]byte
	// WideCrossingBarrier is CrossingBarrier with 8-byte references.
	WideCrossingBarrier [barrier.OverwriteTest | barrier.CrossingTest]byte
	// WideSlotBitBarrier is SlotBitBarrier with 8-byte references.
	WideSlotBitBarrier [barrier.SlotBitTest]byte

	// AnyBarrier serves every heap. Like a plain Mutator, it asks at each access which tests there are.
	AnyBarrier [askEachTime]byte
)

// Fast is a Mutator whose loads and stores of references are compiled for one path.
// Only [Specialise] makes one, since the wrong path would skip the heap's barrier.
type Fast[P Path] struct{ *plain }

type plain = Mutator

// Plain returns the mutator, for code that is not generic.
func (m Fast[P]) Plain() *Mutator { return m.plain }

// General returns the mutator for generic code that need not be fast.
func (m *Mutator) General() Fast[AnyBarrier] { return Fast[AnyBarrier]{m} }

// Variant is some code, compiled for one path, that makes a T.
type Variant[T any] struct {
	tests barrier.Tests
	make  func(*Mutator) T
}

// On returns the variant for one instantiation of a generic function.
func On[P Path, T any](build func(Fast[P]) T) Variant[T] {
	return Variant[T]{barrier.Tests(unsafe.Sizeof(*new(P))), func(m *Mutator) T { return build(Fast[P]{m}) }}
}

// Specialise calls the first variant that serves the mutator's heap, or else general.
func Specialise[T any](m *Mutator, general func(Fast[AnyBarrier]) T, variants ...Variant[T]) T {
	if i := slices.IndexFunc(variants, func(v Variant[T]) bool { return m.world.isServedBy(v.tests) }); i >= 0 {
		return variants[i].make(m)
	}
	return general(m.General())
}

// Load is [Mutator.Load].
func (m Fast[P]) Load(object Ref, f heap.RefField) Ref {
	if invariants {
		return m.stamp(m.load(barrier.Tests(unsafe.Sizeof(*new(P))), m.checked(object, f.Class), place(f.Origin)))
	}
	return m.load(barrier.Tests(unsafe.Sizeof(*new(P))), object, place(f.Origin))
}

// Store is [Mutator.Store].
func (m Fast[P]) Store(object Ref, f heap.RefField, value Ref) {
	if invariants {
		object, value = m.checked(object, f.Class), m.unstamp(value)
	}
	m.store(barrier.Tests(unsafe.Sizeof(*new(P))), object, place(f.Origin), value)
}

// LoadElement is [Mutator.LoadElement].
func (m Fast[P]) LoadElement(array Ref, i int) Ref {
	if invariants {
		return m.stamp(m.load(barrier.Tests(unsafe.Sizeof(*new(P)))|ofElement, m.checked(array, heap.RefArrayClass), place(i)))
	}
	return m.load(barrier.Tests(unsafe.Sizeof(*new(P)))|ofElement, array, place(i))
}

// StoreElement is [Mutator.StoreElement].
func (m Fast[P]) StoreElement(array Ref, i int, value Ref) {
	if invariants {
		array, value = m.checked(array, heap.RefArrayClass), m.unstamp(value)
	}
	m.store(barrier.Tests(unsafe.Sizeof(*new(P)))|ofElement, array, place(i), value)
}

// Get is [Mutator.Get].
func (m Fast[P]) Get(l Local) Ref { return m.get(barrier.Tests(unsafe.Sizeof(*new(P))), l) }

// Set is [Mutator.Set].
func (m Fast[P]) Set(l Local, r Ref) { m.set(barrier.Tests(unsafe.Sizeof(*new(P))), l, r) }

// Leave is [Mutator.Leave].
func (m Fast[P]) Leave(f Frame) { m.leave(barrier.Tests(unsafe.Sizeof(*new(P))), f) }
