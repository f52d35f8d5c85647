package collector

import (
	"sync/atomic"
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/sched"
)

// Worker is a collector thread. One that runs beside the mutators takes part in
// safepoints as they do: it must call Yield often, and wait only through Await.
type Worker struct {
	// Index is the worker's place in its gang, from 0.
	Index int

	env *Env
	// thread is nil for the workers of a pause.
	thread *safepoint.Thread
	// meteredFrom is the thread's processor time when the meter was started.
	meteredFrom  time.Duration
	meteredSince time.Time
	metering     bool
	// offCore is the metered time in which the thread did not run.
	offCore time.Duration
	// awaited is what the worker is parked on, for an abort to wake it.
	awaited atomic.Pointer[sched.EventCount]

	cycle  collection
	shifts []metrics.Shift
}

// Go starts a collector goroutine that runs beside the mutators until the runtime closes.
func (e *Env) Go(name string, body func(*Worker)) {
	w := e.newWorker(&safepoint.Thread{})
	e.spawn(func() {
		e.scheduler.BecomeWorker()
		e.coordinator.Register(w.thread, name, nil)
		defer e.coordinator.Unregister(w.thread)
		defer w.stopMeter()
		w.resume()
		body(w)
	})
}

func (e *Env) newWorker(thread *safepoint.Thread) *Worker {
	w := &Worker{env: e, thread: thread}
	e.workersMu.Lock()
	defer e.workersMu.Unlock()
	e.workers = append(e.workers, w)
	return w
}

// Jitter returns the injected yields, or nil.
func (w *Worker) Jitter() *Jitter { return w.env.Jitter }

// InPause reports whether the worker is one of a pause's.
func (w *Worker) InPause() bool { return w.thread == nil }

// Yield lets a pending pause go ahead, and reports whether it did.
// Anything that the worker knew about the heap may then be out of date.
func (w *Worker) Yield() bool {
	if w.thread == nil || !w.thread.Armed() {
		return false
	}
	w.stopMeter()
	w.resume()
	return true
}

func (w *Worker) suspend() {
	w.stopMeter()
	if w.thread != nil {
		w.thread.EnterSafe()
	}
}

func (w *Worker) resume() {
	if w.thread != nil {
		w.thread.LeaveSafe()
	}
	w.env.coordinator.UnwindIfAborted()
	w.startMeter()
}

// CheckAborted unwinds the worker if the runtime has closed or failed. It is for loops that wait on another worker.
func (w *Worker) CheckAborted() { w.env.coordinator.UnwindIfAborted() }

// Await blocks until signal is ready. Pauses may run meanwhile.
func (w *Worker) Await(signal <-chan struct{}) { w.AwaitOr(signal, nil) }

// AwaitOr is Await that also ends when timer fires. It reports whether signal was ready.
func (w *Worker) AwaitOr(signal <-chan struct{}, timer <-chan time.Time) (signalled bool) {
	w.suspend()
	select {
	case <-signal:
		signalled = true
	case <-timer:
	case <-w.env.coordinator.Context().Done():
	}
	w.resume()
	return signalled
}

// AwaitCount is Await until an event count has passed seen. It is for waits
// among workers, which a channel would take several times as long to end.
//
//	worker            abort
//	publish awaited   set failed
//	read failed       read awaited, and advance it
func (w *Worker) AwaitCount(events *sched.EventCount, seen sched.Count) {
	w.suspend()
	w.awaited.Store(events)
	w.CheckAborted()
	events.Await(seen, w.env.scheduler.Parking())
	w.resume()
}

func (e *Env) wakeWorkers() {
	e.workersMu.Lock()
	defer e.workersMu.Unlock()
	for _, w := range e.workers {
		if events := w.awaited.Load(); events != nil {
			events.Advance()
		}
	}
}

// TryPause is [Env.TryPause] for a collector goroutine.
func (w *Worker) TryPause(work func(*Pause)) bool {
	w.stopMeter()
	defer w.startMeter()
	return w.env.tryPause(w.thread, w.cycle, work)
}

// Pause stops the world and does work, after any pauses that come first.
func (w *Worker) Pause(work func(*Pause)) { w.PauseUnless(func() bool { return false }, work) }

// PauseUnless is Pause for a cycle that another pause may abort, and reports whether
// it did the work. No pause can come between the last call of aborted and this one.
func (w *Worker) PauseUnless(aborted func() bool, work func(*Pause)) bool {
	for !aborted() {
		if w.TryPause(work) {
			return true
		}
	}
	return false
}

// Handshake is [mutator.World.Handshake] for a collector goroutine.
func (w *Worker) Handshake(callback func(*mutator.Mutator)) {
	w.stopMeter()
	defer w.startMeter()
	w.env.World.Handshake(w.thread, callback)
}

// BeginCycle makes the worker's coming pauses and phases one collection, with this cause.
func (w *Worker) BeginCycle(cause string) {
	w.cycle = collection{number: int(w.env.collections.Inc()), cause: cause}
}

// BeginMajorCycle is BeginCycle for a collection of both generations, under a design that also has minor cycles.
func (w *Worker) BeginMajorCycle(cause string) {
	w.BeginCycle(cause)
	w.cycle.major = true
}

func (w *Worker) takeShifts() []metrics.Shift {
	shifts := append([]metrics.Shift(nil), w.shifts...)
	w.shifts = w.shifts[:0]
	return shifts
}

// Concurrent runs and records one concurrent phase, named as in HotSpot's log.
// It passes the breakpoints [Before] and [After] the phase.
func (w *Worker) Concurrent(name string, phase func()) {
	e := w.env
	w.Breakpoint(Before(name))
	cpu := sched.ProcessCPU()
	event := metrics.Event{
		Kind: metrics.Concurrent, Name: name, Collection: w.cycle.number, Cause: w.cycle.cause, Thread: w.thread.Name(),
		Major: w.cycle.major, UsedBefore: e.Used(), Start: time.Now(),
	}
	phase()
	event.Duration, event.UsedAfter, event.Shifts = time.Since(event.Start), e.Used(), w.takeShifts()
	event.CPU = sched.ProcessCPU().Since(cpu)
	e.recorder.Record(event)
	w.stopMeter()
	w.startMeter()
	if e.verifier != nil {
		w.Pause(nil)
	}
	w.Breakpoint(After(name))
}

// ConcurrentMark is Concurrent for the phase that marks, which an injected fault can slow down.
func (w *Worker) ConcurrentMark(name string, phase func()) {
	w.Concurrent(name, func() {
		if w.env.slowMark > 0 {
			w.AwaitOr(nil, time.After(w.env.slowMark))
		}
		phase()
	})
}
