package sched

import (
	"runtime"
	"time"
)

const (
	// renewalInterval is within the 10 ms after which Go stops a busy goroutine.
	renewalInterval = 8 * time.Millisecond
	// napOvershoot is how late the kernel may end a sleep on an idle core.
	napOvershoot = 150 * time.Microsecond
	// dealtPerCore is how many mutators each core needs for one more or less to matter little.
	dealtPerCore = 4
	// wakeSpacing leaves a core about ten times as long between two wake-ups as one takes.
	wakeSpacing = 50 * time.Microsecond
)

// Seat is a mutator's place. Only that mutator's goroutine uses it.
type Seat struct {
	scheduler *Scheduler
	// core is nil unless the mutators are Bound.
	core    []Core
	thread  threadID
	renewed time.Duration
}

// BecomeMutator is BecomeWorker for mutator i, which also gets its core if they are Bound.
//
// Paced says that all mutators carry the same load and sleep between operations. If they outnumber the cores they
// are then dealt out evenly: the kernel would wake them all on one, and starve a collector thread there.
func (s *Scheduler) BecomeMutator(i int, paced bool) *Seat {
	seat := &Seat{scheduler: s}
	if s.BecomeWorker(); s.placement == Bound {
		seat.core = s.cores[i : i+1]
		seat.take()
	} else if paced && s.placement == Crowded && s.mutators >= dealtPerCore*s.count {
		_ = confine(thisThread, s.cores[i%s.count:][:1])
	}
	return seat
}

// take gives the mutator's core to the calling thread. The last one goes back among Go's, unless another mutator has it by now.
func (s *Seat) take() {
	all := s.scheduler
	all.seating.Lock()
	defer all.seating.Unlock()
	if all.seated[s.thread] == s {
		delete(all.seated, s.thread)
		_ = confine(s.thread, all.spare()) // a part of what Dedicate confined it to
		setTurn(s.thread, shortTurn)
	}
	s.thread = currentThread()
	all.seated[s.thread] = s
	_ = confine(thisThread, s.core)
	setTurn(thisThread, ordinaryTurn)
}

// Nap returns how long a mutator should [Sleep] that has nothing to do for a while, or 0 if it should [Seat.Spin].
// Many that each woke for every operation would spend the cores on waking, so then it is longer than that while.
func (s *Seat) Nap(idle time.Duration) time.Duration {
	switch all := s.scheduler; {
	case !all.crowded || !all.ownThreads:
		return 0
	case all.mutators <= all.count:
		return max(0, idle-napOvershoot)
	default:
		return max(idle, wakeSpacing*time.Duration(all.mutators)/time.Duration(all.count))
	}
}

// Spin is one turn of a busy wait, at this time by any steady clock.
func (s *Seat) Spin(now time.Duration) {
	switch {
	case s.scheduler.crowded && !s.scheduler.ownThreads:
		runtime.Gosched() // or a goroutine with work to do would wait 10 ms for this processor
	case s.core != nil && (now < s.renewed || now-s.renewed > renewalInterval):
		s.renewed = now
		s.renew()
	}
}

// renew begins a new turn in Go's scheduler, in a few microseconds. If Go ends the turn
// itself, a goroutine that is locked to its thread must wait for another thread to start it again,
// and that one may wait for milliseconds for a spare core while the mutator's own is idle.
func (s *Seat) renew() {
	runtime.UnlockOSThread()
	runtime.Gosched()
	runtime.LockOSThread()
	// Now and then another thread is quicker to pick the goroutine up. The two then change places.
	if s.thread != currentThread() {
		s.take()
	}
}
