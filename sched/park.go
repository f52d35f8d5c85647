package sched

import (
	"sync"
	"sync/atomic"
	"time"
)

// Parking is where a waiting thread sleeps.
type Parking int

// The ways to park.
const (
	// InGo gives the thread to another goroutine.
	InGo Parking = iota
	// InKernel keeps it, and needs a spare processor of Go's for each thread that does so.
	InKernel
)

const (
	// longestSpin is about what it costs to wake a thread that has parked.
	longestSpin = 20 * time.Microsecond
	// lockSpin is longer than a lock is held for, unless its holder is waiting for this core.
	lockSpin = 2 * time.Microsecond
)

// EventCount lets threads wait for any condition, without a lock. A waiter reads
// the count, tests its condition, and awaits the next count. Whoever changes the
// condition then advances the count. No wake-up is lost:
//
//	waiter          advancer
//	sleepers++      count++
//	read count      read sleepers
//
// The zero value is ready for use, and nothing is allocated.
type EventCount struct {
	count    uint32
	sleepers [InKernel + 1]atomic.Int32

	mu       sync.Mutex
	advanced sync.Cond
}

// Count is a reading of an [EventCount].
type Count uint32

// Read returns the count.
func (e *EventCount) Read() Count { return Count(atomic.LoadUint32(&e.count)) }

// Spin waits for the count to pass seen for a few microseconds, and reports whether it did.
func (e *EventCount) Spin(seen Count) bool { return e.spin(seen, longestSpin) }

func (e *EventCount) spin(seen Count, longest time.Duration) bool {
	for start := time.Now(); e.Read() == seen; {
		if time.Since(start) > longest {
			return false
		}
	}
	return true
}

// Await parks until the count has passed seen.
func (e *EventCount) Await(seen Count, parking Parking) {
	e.sleepers[parking].Add(1)
	defer e.sleepers[parking].Add(-1)
	if parking == InKernel {
		for e.Read() == seen {
			waitInKernel(&e.count, uint32(seen))
		}
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.advanced.L == nil {
		e.advanced.L = &e.mu
	}
	for e.Read() == seen {
		e.advanced.Wait()
	}
}

// Advance wakes every waiter.
func (e *EventCount) Advance() { e.advance(true) }

// AdvanceOne wakes at least one waiter, if there is any.
func (e *EventCount) AdvanceOne() { e.advance(false) }

func (e *EventCount) advance(all bool) {
	atomic.AddUint32(&e.count, 1)
	if e.sleepers[InKernel].Load() > 0 {
		wakeInKernel(&e.count, all)
	}
	if e.sleepers[InGo].Load() > 0 {
		e.mu.Lock()
		if all {
			e.advanced.Broadcast()
		} else {
			e.advanced.Signal()
		}
		e.mu.Unlock()
	}
}

// Mutex is a lock whose waiters park as they are told to.
type Mutex struct {
	Parking Parking

	held     sync.Mutex
	released EventCount
}

// Lock implements [sync.Locker].
func (m *Mutex) Lock() {
	if m.Parking == InGo {
		m.held.Lock()
		return
	}
	for seen := m.released.Read(); !m.held.TryLock(); seen = m.released.Read() {
		if !m.released.spin(seen, lockSpin) {
			m.released.Await(seen, InKernel)
		}
	}
}

// Unlock implements [sync.Locker].
func (m *Mutex) Unlock() {
	if m.held.Unlock(); m.Parking == InKernel {
		m.released.AdvanceOne()
	}
}
