// Package barrier is what runs around each load and store of a reference, and
// the logs and card tables that barriers fill.
//
// A collector describes its fast paths as data, in a [Plan] of tests that compose. They
// inline into the program, and call the collector's [Hooks] only when a test says so.
//
// Invariants:
//   - A mutator's plan changes only while it is stopped or in a handshake.
//   - No barrier polls, blocks in a safe region or stalls for memory, so no
//     pause can fall between a store and its barrier.
package barrier

import "example.com/gclab/heap"

// Plan describes the fast paths. The zero Plan is no barrier at all.
type Plan struct {
	// LoadBad sends a load to Hooks.Load if the slot has any of these bits.
	LoadBad heap.Pointer
	// Regions, if set, sends a load to Hooks.Load if the object is in a flagged region.
	Regions RegionTable

	// StoreBad sends a store to Hooks.BeforeStore if the value that it
	// overwrites has any of these bits.
	StoreBad heap.Pointer
	// SlotBits and ObjectBits, if set, send a store to Hooks.BeforeStore if the slot's bit
	// is set, or that of the object which has the slot. They do not apply to roots.
	SlotBits   heap.SlotBitmap
	ObjectBits heap.Bitmap

	// Crossing sends a store to Hooks.AfterStore if the addresses of the slot
	// and of the new, non-nil value differ in any of these bits.
	Crossing heap.Address
	// Filter and SkipCardsWith, if set, keep from AfterStore the crossing slots whose card has any of these bits.
	// The card may be read before the store, so it may lose them only in a pause or after a handshake.
	Filter        CardTable
	SkipCardsWith Card
	// IgnoresOld spares a store that goes only to AfterStore a read of its slot, which need not be in the cache. Access.Old is then nil.
	IgnoresOld bool
	// AfterEveryStore sends every store into the heap to Hooks.AfterStore.
	AfterEveryStore bool

	// Marked, if set, has the slot's card dirtied after every store, with no test and no fence.
	Marked CardTable
	// PauseOnlyCards says that only pauses read Marked, so that a card may become visible before its store.
	PauseOnlyCards bool

	// Good is the colour of stored pointers.
	Good heap.Colour
	// NilColour is the colour of the nils in a new array that a pause may meet half made.
	NilColour heap.Colour
}

// Masks for a Plan.
const (
	// NonNil matches every pointer but nil.
	NonNil = ^heap.Pointer(0xffff)
	// Any matches every pointer. Its bit is in no colour, and is added to each pointer before it is tested.
	Any heap.Pointer = 1
	// Always is Any, and as StoreBad also means AfterEveryStore. As LoadBad and StoreBad
	// it sends every load and both halves of every store to the hooks, so any barrier can be built.
	Always = Any | andAfter

	andAfter heap.Pointer = 4
)

// Tests is a set of the steps that fast paths can have.
type Tests uint16

// The steps, each with the fields of a Plan that need it.
const (
	// Narrow is no test, but the width of the slots. It is never for a design to declare.
	Narrow Tests = 1 << iota
	// ColourTest is for LoadBad and Good.
	ColourTest
	// RegionTest is for Regions.
	RegionTest
	// OverwriteTest is for StoreBad and AfterEveryStore.
	OverwriteTest
	// SlotBitTest is for SlotBits.
	SlotBitTest
	// ObjectBitTest is for ObjectBits.
	ObjectBitTest
	// CrossingTest is for Crossing.
	CrossingTest
	// CardMark is for Marked.
	CardMark
	// WatermarkTest is no part of a plan, but of each use of a frame's slot. A design that makes stacks stale declares it.
	WatermarkTest
	// NoTests is what a design with no barrier declares.
	NoTests

	// LoadTests are those of a load.
	LoadTests = ColourTest | RegionTest
	// StoreTests are those that can send a store to the hooks.
	StoreTests = OverwriteTest | SlotBitTest | ObjectBitTest | CrossingTest

	// tableTests read a side table without asking whether there is one. The others do nothing while their masks are zero.
	tableTests = RegionTest | SlotBitTest | ObjectBitTest | CardMark
)

// Tests returns the steps that the plan needs.
func (p *Plan) Tests() (tests Tests) {
	need := func(test Tests, needed bool) {
		if needed {
			tests |= test
		}
	}
	need(ColourTest, p.LoadBad != 0 || p.Good != 0)
	need(RegionTest, p.Regions != RegionTable{})
	need(OverwriteTest, p.StoreBad != 0 || p.AfterEveryStore)
	need(SlotBitTest, p.SlotBits != heap.SlotBitmap{})
	need(ObjectBitTest, p.ObjectBits != heap.Bitmap{})
	need(CrossingTest, p.Crossing != 0)
	need(CardMark, p.Marked != CardTable{})
	return tests
}

// Serves reports whether fast paths with these steps do right by whatever needs the others.
func (t Tests) Serves(needed Tests) bool {
	return needed&^(t|NoTests) == 0 && (t^needed)&(tableTests|Narrow) == 0
}
