// Package safepoint stops threads at points where the collector may look at
// them. Mutators and concurrent collector workers take part alike.
//
// A thread is either running or safe. A running thread may touch the heap and
// must poll; a safe one may not and need not. A stop's work runs once no thread
// is running, on the goroutine of the last to arrive, which saves waking one.
//
// Every change of state happens under one mutex, so the only lock-free step is
// the poll, and a poll that misses the flag is simply followed by another. The
// mutex also orders the heap: a stop's work or a handshake's callback sees all
// that a thread wrote before it arrived, and the thread sees all that they wrote.
//
// Invariants:
//   - At most one stop is requested at a time, and no thread runs during its work.
//   - A safe thread has no unanswered handshake.
//   - A stop's requester runs again before another stop's work can begin.
package safepoint

import (
	"context"
	"slices"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/sched"
)

// Coordinator keeps track of the threads of one heap.
type Coordinator struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	failed atomic.Bool

	scheduler *sched.Scheduler
	mu        sched.Mutex
	changed   sched.EventCount
	threads   []*Thread
	running   int
	stop      *stop // requested and not yet released
	// released is when the last stop ended. offCore adds up what Discount was told.
	released time.Time
	offCore  atomic.Duration
}

// Timing is what was measured of one stop.
type Timing struct {
	Requested, Reached, Released time.Time
	// Straggler names the last thread to arrive.
	Straggler string
}

type stop struct {
	Timing
	requester     *Thread
	work          func()
	started, done bool
}

// NewCoordinator returns a coordinator with no threads.
func NewCoordinator(scheduler *sched.Scheduler) *Coordinator {
	c := &Coordinator{scheduler: scheduler, mu: sched.Mutex{Parking: scheduler.Parking()}}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	return c
}

// Context ends, with the cause, when the coordinator is aborted.
func (c *Coordinator) Context() context.Context { return c.ctx }

// Err returns why the coordinator was aborted, or nil.
func (c *Coordinator) Err() error {
	c.mu.Lock() // an abort is under the lock from its flag to its cause
	defer c.mu.Unlock()
	return context.Cause(c.ctx)
}

// Abort makes every thread unwind to its Guard at its next poll or wait. The first cause stays.
func (c *Coordinator) Abort(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failed.Store(true)
	c.cancel(cause)
	for _, t := range c.threads {
		t.arm()
	}
	c.changed.Advance()
}

// Register adds t as a safe thread. If onArm is not nil, it is called whenever
// t has been asked to poll, so that t's owner can trip a check of its own.
func (c *Coordinator) Register(t *Thread, name string, onArm func()) {
	t.coordinator, t.name, t.onArm = c, name, onArm
	c.mu.Lock()
	defer c.mu.Unlock()
	c.threads = append(c.threads, t)
}

// Unregister removes t for good.
func (c *Coordinator) Unregister(t *Thread) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t.depart()
	c.threads = slices.DeleteFunc(c.threads, func(other *Thread) bool { return other == t })
}

// ready reports whether a stop's work is waiting for someone to run it.
func (c *Coordinator) ready() bool {
	return c.stop != nil && !c.stop.started && c.running == 0 && !c.failed.Load()
}

// holdsThreads reports whether safe threads must stay so. Work that has begun
// holds them even after an abort, since unwinding code may touch the heap.
func (c *Coordinator) holdsThreads() bool {
	return c.stop != nil && (c.stop.started || !c.failed.Load())
}

// executeOrWait is one turn of a thread that a stop holds.
func (c *Coordinator) executeOrWait(t *Thread, mayBeBrief bool) {
	if c.ready() {
		s, offCore := c.stop, c.offCore.Load()
		c.execute()
		t.held.Leading += s.Released.Sub(s.Reached) - (c.offCore.Load() - offCore)
		return
	}
	// The shortest pauses are over before a thread would have parked, and waking it
	// would be most of their length. But a running thread may be waiting for this core.
	seen, spins := c.changed.Read(), c.running < c.scheduler.Cores() && mayBeBrief
	c.mu.Unlock()
	if !spins || !c.changed.Spin(seen) {
		c.changed.Await(seen, c.scheduler.Parking())
	}
	c.mu.Lock()
}

// Discount is how a stop's work says that the system kept it off its core for this long.
func (c *Coordinator) Discount(offCore time.Duration) { c.offCore.Add(offCore) }

// execute runs the stop's work and releases the threads. It is entered and left with mu held.
func (c *Coordinator) execute() {
	s := c.stop
	s.started, s.Reached = true, time.Now()
	c.mu.Unlock()
	c.Guard(s.work)
	c.mu.Lock()
	// The requester runs from this instant, so no other stop can take away
	// what the work gave it, such as memory, before it has used it.
	s.requester.setRunning()
	c.stop, s.done = nil, true
	c.changed.Advance()
	s.Released = time.Now()
	c.released = s.Released
}
