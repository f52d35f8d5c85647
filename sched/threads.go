package sched

import (
	"runtime"
	"slices"
	"time"

	"go.uber.org/atomic"
)

// threadID is the system's number for a thread.
type threadID int

const thisThread threadID = 0

// The kernel lets a thread that asks for short turns go ahead of others when it wakes.
const (
	shortTurn    = 100 * time.Microsecond
	ordinaryTurn = 0
)

// BecomeWorker gives the calling goroutine a thread of its own, which ends with it.
func (s *Scheduler) BecomeWorker() {
	if s.cores != nil {
		runtime.LockOSThread()
		setTurn(thisThread, ordinaryTurn)
	}
}

// Team keeps the workers of a pause on separate cores. Any thread may lead it, as
// worker 0. Each helper has a home core, and makes way if the leader is there.
type Team struct {
	scheduler *Scheduler
	helpers   []atomic.Int64
	// displaced is the helper that is on worker 0's core for now, or 0.
	displaced int
	// leaderMask is where the leader may run when it is not leading.
	leaderMask mask
}

// NewTeam returns a team of this many workers, the leader included.
func (s *Scheduler) NewTeam(size int) *Team {
	return &Team{scheduler: s, helpers: make([]atomic.Int64, size)}
}

func (t *Team) binds() bool {
	return len(t.helpers) > 1 && (t.scheduler.placement == Bound || t.scheduler.placement == Crowded)
}

func (t *Team) home(worker int) []Core {
	i := worker % len(t.scheduler.cores)
	return t.scheduler.cores[i : i+1]
}

// Join makes the calling goroutine the helper with this index, from 1.
func (t *Team) Join(index int) {
	if t.scheduler.BecomeWorker(); t.binds() {
		_ = confine(thisThread, t.home(index)) // a part of what Dedicate confined it to
		t.helpers[index].Store(int64(currentThread()))
	}
}

// Lead holds the calling thread on its core until [Team.Dismiss], and moves any helper off it.
// It allocates nothing.
func (t *Team) Lead() {
	if !t.binds() {
		return
	}
	runtime.LockOSThread()
	here := max(0, slices.Index(t.scheduler.cores, currentCore()))
	t.leaderMask.read()
	_ = confine(thisThread, t.home(here))
	if here >= len(t.helpers) || t.helpers[here].Load() == 0 {
		here = 0
	}
	if here != t.displaced {
		t.move(t.displaced, t.displaced)
		t.move(here, 0)
		t.displaced = here
	}
}

func (t *Team) move(helper, toHomeOf int) {
	if helper != 0 {
		_ = confine(threadID(t.helpers[helper].Load()), t.home(toHomeOf)) // it has ended only if the heap has
	}
}

// Dismiss lets the leader run where it could before.
func (t *Team) Dismiss() {
	if t.binds() {
		t.leaderMask.restore()
		runtime.UnlockOSThread()
	}
}
