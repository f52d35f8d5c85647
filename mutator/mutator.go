// Package mutator is what a program calls to work on the simulated heap.
//
// Each goroutine that uses the heap has its own [Mutator]. The contract is:
//
//  1. A [Ref] is valid until that mutator's next safepoint: an allocation, a
//     [Mutator.Poll], a [Mutator.Block] or a collection. What must outlive one
//     goes into a [Local] or a [Global].
//  2. A loop that does not allocate calls Poll, and anything that may wait runs
//     inside Block. Otherwise every other mutator waits for this one.
//  3. A nil reference, a bad index, a full stack and a full heap are thrown:
//     they unwind to the nearest [Mutator.Try], or end the mutator with an error.
//
// Building with the tag "invariants", which -race implies, also catches a Ref
// kept across a safepoint, a Local kept past its frame, and a field or element
// access of the wrong class.
//
// The fast paths inline into the program. Go charges its inlining budget little for a call
// through a parameter, so they pass their bodies or slow paths as one. A Mutator asks
// at each access which barrier there is. A [Fast] one is compiled for the answer.
package mutator

import (
	"math/rand/v2"
	"time"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/mutator/safepoint"
)

// Ref is a plain reference to an object. Two valid Refs are equal exactly if
// they refer to the same object.
type Ref heap.Ref

// Nil refers to no object.
const Nil Ref = 0

// Address returns where an object is until the next safepoint, or zero for Nil. It is for collectors and their tests.
func (m *Mutator) Address(r Ref) heap.Address { return m.barrier.Address(heap.Ref(m.unstamp(r))) }

// object is Address for a reference that must not be nil.
func (m *Mutator) object(r Ref) heap.Address { return m.unstamp(r).at(m.barrier.Base) }

// ref is the reverse of Address.
func (m *Mutator) ref(object heap.Address) Ref { return m.stamp(Ref(m.barrier.Ref(object))) }

// ReferenceSize returns the bytes that a reference takes in this heap: 4 or 8.
func (m *Mutator) ReferenceSize() heap.Size { return m.barrier.SlotSize() }

// Mutator is one goroutine's access to the heap. It must not be shared.
type Mutator struct {
	// barrier comes first, so that inlined code needs no second register for its address.
	barrier    barrier.State
	tlab       tlab
	stack      Stack
	thread     safepoint.Thread
	world      *World
	attachment Attachment
	// refArray is the header of this heap's arrays of references.
	refArray   heap.Header
	allocating shape
	// blocked and stalled are the times spent inside Block and Stall.
	blocked, stalled time.Duration
	// epoch counts safepoints, in the invariants build.
	epoch uint16
	// ended says that its attachment is detached, and that its stack may be another's.
	ended bool
}

// Name returns the name that the mutator was started with.
func (m *Mutator) Name() string { return m.thread.Name() }

// Poll is a safepoint: it lets a pending pause or handshake go ahead.
func (m *Mutator) Poll() { m.poll((*Mutator).yield) }

func (m *Mutator) poll(yield func(*Mutator)) {
	if invariants {
		m.expireRefs()
	}
	if m.thread.Armed() {
		yield(m)
	}
}

//go:noinline
func (m *Mutator) yield() { m.thread.Yield() }

// Scope says how much a requested collection should do. A collector that lacks
// a scope uses the nearest that it has.
type Scope int

// The scopes of a collection.
const (
	// Young collects the young generation.
	Young Scope = iota
	// Cycle runs a whole concurrent cycle.
	Cycle
	// Full reclaims everything unreachable, as System.gc() does.
	Full
)

// Collection is a request to collect that no failed allocation made.
type Collection struct {
	Scope Scope
	// Cause is as HotSpot's log spells it.
	Cause string
	// LastResort says that the mutator is out of something, and cannot go on.
	// Every soft reference is then cleared, and any wait counts as a stall.
	LastResort bool
}

const (
	explicitCause  = "System.gc()"
	thresholdCause = "Metadata GC Threshold"
	metadataCause  = "Metadata GC Clear Soft References"
)

// Causes returns the causes that a Collection may have.
func Causes() []string { return []string{explicitCause, thresholdCause, metadataCause} }

// Collect runs a collection. When it returns, the references that were cleared
// are on their queues, and dead classes and interned strings are gone.
func (m *Mutator) Collect(scope Scope) { m.collect(Collection{Scope: scope, Cause: explicitCause}) }

func (m *Mutator) collect(c Collection) {
	m.expireRefs()
	m.world.backend.Collect(m, c)
	m.tidy()
}

// IdentityHash returns a number from 1 to heap.MaxHash that an object keeps for life, wherever it moves.
func (m *Mutator) IdentityHash(r Ref) uint32 {
	object := m.object(r)
	for {
		header := object.Header()
		if header.Forwarded() { // by a concurrent copier; the other bits are now an address
			object = header.Forwardee()
			continue
		}
		if hash := header.Hash(); hash != 0 {
			return hash
		}
		object.CompareAndSwapHeader(header, header.WithHash(1+rand.Uint32N(heap.MaxHash)))
	}
}

// DefineClass adds a class that lives as long as the heap. See also LoadClass.
func (m *Mutator) DefineClass(layout heap.Layout) *heap.Class {
	class, err := m.world.classes.Define(layout)
	if err != nil {
		panic(thrown{err})
	}
	return class
}

// FlushCounters adds the mutator's own counts to the heap's, which otherwise
// happens when it needs a new TLAB and when it ends.
func (m *Mutator) FlushCounters() {
	m.countAllocated(m.tlab.top.Since(m.tlab.uncounted))
	m.tlab.uncounted = m.tlab.top
	m.barrier.FlushTallies()
}

// Thread is for collectors: it lets them pause or wait on the mutator's behalf.
func (m *Mutator) Thread() *safepoint.Thread { return &m.thread }

// Barrier is for collectors, in a pause, a handshake or the mutator's own slow path.
func (m *Mutator) Barrier() *barrier.State { return &m.barrier }

// Stack is for collectors: it holds the mutator's roots.
func (m *Mutator) Stack() *Stack { return &m.stack }
