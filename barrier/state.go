// Package barrier is what runs around each load and store of a reference, and
// the structures that barriers fill: logs, card tables and remembered sets.
//
// A collector describes its fast paths as data, in a [Plan]. They inline into
// the program, and call the collector's [Hooks] only when a mask says so.
//
// Invariants:
//   - A mutator's plan changes only while it is stopped or in a handshake.
//   - No barrier polls, blocks in a safe region or stalls for memory, so no
//     pause can fall between a store and its barrier.
package barrier

import (
	"sync/atomic"
	"time"

	"example.com/gclab/heap"
)

// Plan describes the fast paths. The zero Plan is no barrier at all.
type Plan struct {
	// LoadBad sends a load to Hooks.Load if the slot has any of these bits.
	LoadBad heap.Pointer
	// StoreBad sends a store to Hooks.BeforeStore if the value that it
	// overwrites has any of these bits.
	StoreBad heap.Pointer
	// Crossing sends a store to Hooks.AfterStore if the addresses of the slot
	// and of the new, non-nil value differ in any of these bits.
	Crossing heap.Address
	// Good is the colour of stored pointers.
	Good heap.Colour
	// Blank is the colour of the nils in a new array that a pause may meet half made.
	Blank heap.Colour
	// Filter and Spared, if set, keep from AfterStore the slots whose card has any of these bits.
	// The card may be read before the store, so it may lose them only in a pause or after a handshake.
	Filter CardTable
	Spared Card
	// Marked, if set, has the slot's card dirtied after every store, with no test and no fence.
	Marked CardTable
}

// Masks for a Plan.
const (
	// NonNil matches every pointer but nil.
	NonNil = ^heap.Pointer(0xffff)
	// Always matches every pointer. As LoadBad and StoreBad it sends every load
	// and both halves of every store to the hooks, so any barrier can be built.
	Always = always

	// always is in no colour, and is added to each pointer before it is tested.
	always heap.Pointer = 1
)

// Hooks are the slow paths. The plan says which accesses reach them.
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

// State is one mutator's side of the barriers. Only its owner uses it, except
// in a pause or handshake.
type State struct {
	shortcuts
	plan
	Hooks Hooks
	// Marks holds objects for the marker: overwritten values, or loaded ones.
	Marks Log
	// OldMarks is Marks for a second marker, of the old generation.
	OldMarks Log
	// Cards holds the cards that this mutator has dirtied, or whatever else a barrier logs after a store.
	Cards Log
	// Unreported counts them instead, for a barrier that keeps no log.
	Unreported int
	// Tally counts slow paths, without the cost of sharing.
	Tally Tally
	// Mutator names the owner, unless that is a collector thread.
	Mutator string
	// Delayed is the time that hooks have spent on the collector's work, or waiting for it.
	Delayed time.Duration

	Fence
}

// plan lets hooks read a State's Plan, which only SetPlan may replace.
type plan = Plan

// shortcuts restate a Plan so that an inlined store needs the fewest tests.
type shortcuts struct {
	// onlyMarked is Marked, if the plan asks nothing else of a store.
	onlyMarked CardTable
	// suspect has the bits in which a slot and a value must differ for a store to
	// need a closer look. They always differ in some, since no object starts with a slot.
	suspect heap.Address
	// overwritten is StoreBad, or Always if only the slow path can do all that the plan asks.
	overwritten heap.Pointer
	good        heap.Pointer
}

// SetPlan changes the fast paths.
func (s *State) SetPlan(p Plan) {
	s.plan, s.shortcuts = p, shortcuts{suspect: p.Crossing, overwritten: p.StoreBad, good: heap.Pointer(p.Good)}
	switch {
	case p.Marked == CardTable{}:
	case p.StoreBad == 0 && p.Crossing == 0 && p.Good == 0:
		s.onlyMarked = p.Marked
	default:
		s.overwritten = Always
	}
	if s.overwritten != 0 {
		s.suspect = ^heap.Address(0)
	}
}

// Flush hands over the logs and the tally.
func (s *State) Flush() {
	s.Marks.Flush()
	s.OldMarks.Flush()
	s.Cards.Flush()
	s.Tally.Flush()
}

// Fence is a word of a thread's own to fence on, since Go has no fence without one.
type Fence struct{ word uint64 }

// StoreLoad keeps earlier stores ahead of later loads.
func (f *Fence) StoreLoad() { atomic.AddUint64(&f.word, 0) }
