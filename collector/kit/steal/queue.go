// Package steal shares the work of a trace among workers, in batches that they
// can prefetch, and detects when all of it is done.
//
// A worker pushes and pops at the top of a private stack, with no
// synchronisation. Thieves take from the other end: whenever its offer is gone,
// the owner moves its oldest entries, which lead to the most work, into the
// offer. Large arrays wait in one list, and workers claim them chunk by chunk.
//
// Invariant: an idle worker has nothing on its stack or on offer.
package steal

import (
	"sync"

	"go.uber.org/atomic"

	"example.com/gclab/heap"
)

// Batch is the most entries that a worker takes at once: enough cache misses
// in flight to hide the latency of memory.
const Batch = 64

const offerCapacity = 4 * Batch

// Queue is one worker's entries. What an entry is the address of is up to the tracer.
type Queue struct {
	// stack grows as it must, so it never overflows.
	stack       []heap.Address
	bottom, top int
	batch       [Batch]heap.Address
	pool        *Pool
	victim      int

	_       [64]byte // keeps thieves off the owner's cache lines
	offered atomic.Int32
	mu      sync.Mutex
	offer   [offerCapacity]heap.Address
}

// Push adds an entry. Only the owner may call it, or anyone while the owner is stopped.
func (q *Queue) Push(a heap.Address) { q.pushIf(a, true, (*Queue).grow) }

// PushIf is Push on a condition that no predictor can guess. It has no branch on that.
func (q *Queue) PushIf(a heap.Address, condition bool) { q.pushIf(a, condition, (*Queue).grow) }

func (q *Queue) pushIf(a heap.Address, condition bool, grow func(*Queue, int)) {
	if q.top >= len(q.stack) {
		grow(q, 1)
	}
	top := q.top
	if q.stack[top] = a; condition {
		top++
	}
	q.top = top
}

// PushAll is Push for several entries.
func (q *Queue) PushAll(entries []heap.Address) {
	q.Filled(copy(q.Room(len(entries)), entries))
}

// Room returns where the next n entries go, for an owner that writes them itself and then calls Filled.
func (q *Queue) Room(n int) []heap.Address { return q.room(n, (*Queue).grow) }

// room takes its slow path as a parameter, so that it inlines.
func (q *Queue) room(n int, grow func(*Queue, int)) []heap.Address {
	if q.top+n > len(q.stack) {
		grow(q, n)
	}
	return q.stack[q.top : q.top+n]
}

//go:noinline
func (q *Queue) grow(n int) {
	grown := heap.Grow(q.pool.memory, q.stack[:q.top], n)
	q.stack = grown[:cap(grown)]
}

// Filled pushes the first n entries of the Room.
func (q *Queue) Filled(n int) { q.top += n }

// Len returns the number of entries that are not on offer.
func (q *Queue) Len() int { return q.top - q.bottom }

// Pop takes up to a batch of the newest entries. They are valid until the next Pop.
func (q *Queue) Pop() []heap.Address {
	n := min(q.Len(), Batch)
	q.top -= n
	copy(q.batch[:], q.stack[q.top:q.top+n])
	if q.Len() > 1 && q.pool.shared && q.offered.Load() == 0 {
		q.makeOffer()
	}
	if q.Len() <= q.bottom {
		q.top, q.bottom = copy(q.stack, q.stack[q.bottom:q.top]), 0
	}
	return q.batch[:n]
}

func (q *Queue) makeOffer() {
	q.mu.Lock()
	n := copy(q.offer[:], q.stack[q.bottom:q.bottom+q.Len()/2])
	q.offered.Store(int32(n))
	q.mu.Unlock()
	q.bottom += n
	q.pool.wakeOne()
}

// takeOffer moves the offer of victim, which may be q itself, onto q's stack.
func (q *Queue) takeOffer(victim *Queue) bool {
	if victim.offered.Load() == 0 {
		return false
	}
	victim.mu.Lock()
	defer victim.mu.Unlock()
	n := victim.offered.Swap(0)
	q.PushAll(victim.offer[:n])
	return n > 0
}

func (q *Queue) steal() bool {
	if q.takeOffer(q) {
		return true
	}
	for range q.pool.queues {
		q.victim = (q.victim + 1) % len(q.pool.queues)
		if q.takeOffer(q.pool.queues[q.victim]) {
			return true
		}
	}
	return false
}

// Take returns the worker's next piece of work: a batch of entries or a chunk of
// an array. Both are empty if it could find none at this moment.
func (q *Queue) Take() (batch []heap.Address, chunk heap.Slots) {
	// A thin stack is topped up first. A long list would otherwise be followed
	// one cache miss at a time while work that could overlap with it waits.
	if q.Len() < Batch {
		if chunk = q.pool.claimChunk(); chunk.Len() > 0 {
			return nil, chunk
		}
		if !q.pool.receive(q) && q.Len() == 0 {
			q.steal()
		}
	}
	return q.Pop(), heap.Slots{}
}
