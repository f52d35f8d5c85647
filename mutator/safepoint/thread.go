package safepoint

import (
	"sync/atomic"
	"time"

	"example.com/gclab/sched"
)

// Thread is one goroutine's membership. Only that goroutine calls its methods.
type Thread struct {
	armed uint32 // a bare word, to keep the poll within the inlining budget

	coordinator *Coordinator
	name        string
	onArm       func()
	lateness    time.Duration
	held        Held

	// Guarded by the coordinator's mutex.
	running    bool
	handshakes []pendingHandshake
	request    stop
}

// Held is the time that a thread has lost to stops.
type Held struct {
	// OffCore is the part in which the system kept the stop's work from running, and Stopped the rest.
	Stopped, OffCore time.Duration
	// Leading is the part of Stopped in which the thread did that work itself.
	Leading time.Duration
}

// Held returns the thread's totals so far.
func (t *Thread) Held() Held { return t.held }

// countHeld adds a wait that ended with the last release. Getting a core again after that is not the stop's doing.
func (t *Thread) countHeld(since time.Time, offCoreBefore time.Duration) {
	c := t.coordinator
	waited := max(0, c.released.Sub(since))
	offCore := min(waited, c.offCore.Load()-offCoreBefore)
	t.held.Stopped += waited - offCore
	t.held.OffCore += offCore
}

// Name returns the name that the thread was registered with.
func (t *Thread) Name() string { return t.name }

// Armed is the poll: it reports whether the thread should call Yield.
func (t *Thread) Armed() bool { return atomic.LoadUint32(&t.armed) != 0 }

func (t *Thread) arm() {
	atomic.StoreUint32(&t.armed, 1)
	if t.onArm != nil {
		t.onArm()
	}
}

func (t *Thread) setRunning() {
	t.running = true
	t.coordinator.running++
	if !t.coordinator.failed.Load() {
		atomic.StoreUint32(&t.armed, 0)
	}
}

func (t *Thread) setSafe() {
	if !t.running {
		return
	}
	t.answerHandshakes()
	c := t.coordinator
	t.running = false
	c.running--
	if c.ready() {
		c.stop.Straggler = t.name
	}
}

// depart is setSafe for a thread that has other things to do than a stop's work.
func (t *Thread) depart() {
	t.setSafe()
	if t.coordinator.ready() {
		t.coordinator.changed.Advance()
	}
}

// rejoin makes a safe thread run again once no stop holds it.
func (t *Thread) rejoin() {
	c := t.coordinator
	for c.holdsThreads() {
		c.executeOrWait(t, c.scheduler.Placement() == sched.Bound)
	}
	t.setRunning()
}

// PollLate makes the thread come this late to every stop. It is an injected fault.
func (t *Thread) PollLate(lateness time.Duration) { t.lateness = lateness }

func (t *Thread) dawdle() {
	if c := t.coordinator; t.lateness > 0 && t.running && c.stop != nil {
		c.mu.Unlock()
		time.Sleep(t.lateness)
		c.mu.Lock()
	}
}

// Yield answers handshakes and waits out any stop.
func (t *Thread) Yield() {
	c := t.coordinator
	c.mu.Lock()
	if c.stop == nil {
		t.setSafe()
		t.setRunning()
	} else {
		since, offCore := time.Now(), c.offCore.Load()
		t.dawdle()
		t.setSafe()
		t.rejoin()
		t.countHeld(since, offCore)
	}
	c.mu.Unlock()
	c.UnwindIfAborted()
}

// EnterSafe begins a safe region: stops go ahead without this thread, which
// must keep off the heap until LeaveSafe.
func (t *Thread) EnterSafe() {
	t.coordinator.mu.Lock()
	defer t.coordinator.mu.Unlock()
	t.depart()
}

// LeaveSafe ends a safe region, after any stop in progress.
func (t *Thread) LeaveSafe() { t.Yield() }

// TryStop stops every other thread, runs work, and releases them. If another
// stop comes first it waits that out instead and returns false, so that threads
// that run out of memory together cause one collection.
func (t *Thread) TryStop(work func()) (Timing, bool) {
	c := t.coordinator
	c.mu.Lock()
	if c.stop != nil || c.failed.Load() {
		c.mu.Unlock()
		t.Yield()
		return Timing{}, false
	}
	s := &t.request
	*s = stop{Timing: Timing{Requested: time.Now()}, requester: t, work: work}
	c.stop = s
	for _, other := range c.threads {
		if other.running && other != t {
			other.arm()
		}
	}
	t.dawdle()
	t.setSafe()
	offCore := c.offCore.Load()
	for !s.done && c.holdsThreads() {
		c.executeOrWait(t, true)
	}
	t.countHeld(s.Requested, offCore)
	c.mu.Unlock()
	c.UnwindIfAborted()
	return s.Timing, true
}
