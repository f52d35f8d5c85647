package collector

import (
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/sched"
)

// Pause is a stopped world. Its work fills in what the event will say.
type Pause struct {
	// Name is the pause as HotSpot's log spells it, and Cause what set it off.
	Name, Cause string
	// EvacuationFailed says that some objects had to be left in place.
	EvacuationFailed bool

	env *Env
}

// Leader returns the worker that is running the pause. Its index is 0.
func (p *Pause) Leader() *Worker { return &p.env.pauseLeader }

// Parallel runs task once on each of the pause's workers, and waits for all.
// So that the pause allocates nothing, task should be made beforehand.
func (p *Pause) Parallel(task func(*Worker)) { p.env.pauseGang.Run(p.Leader(), task) }

// Using is Parallel for a task that was made for the given number of workers: all of them, or one.
func (p *Pause) Using(workers int, task func(*Worker)) {
	if workers == 1 {
		task(p.Leader())
	} else {
		p.Parallel(task)
	}
}

// TryPause stops the world on behalf of a running thread and does work. If
// another pause comes first it waits that out instead and returns false: the
// reason for this one may be gone. After its own pause, the thread runs before
// any other pause can begin.
func (e *Env) TryPause(thread *safepoint.Thread, work func(*Pause)) bool {
	return e.tryPause(thread, collection{}, work)
}

// collection identifies a concurrent cycle. The zero value is none.
type collection struct {
	number int
	cause  string
	major  bool
}

func (e *Env) tryPause(thread *safepoint.Thread, partOf collection, work func(*Pause)) bool {
	pause := &Pause{env: e, Cause: partOf.cause}
	event := &metrics.Event{Kind: metrics.Pause, Collection: partOf.number, Major: partOf.major}
	var verifying time.Duration
	cpu := sched.ProcessCPU() // read outside the pause, which it would lengthen
	timing, ran := thread.TryStop(func() {
		e.overhead.enter(time.Now())
		event.UsedBefore = e.Used()
		verifying = e.verified(work, pause)
		event.UsedAfter = e.Used()
		e.overhead.leave(time.Now())
	})
	if ran && work != nil {
		event.CPU = sched.ProcessCPU().Since(cpu)
		event.Name, event.Cause, event.EvacuationFailed = pause.Name, pause.Cause, pause.EvacuationFailed
		event.Start, event.Duration = timing.Requested, timing.Released.Sub(timing.Requested)-verifying
		event.SafepointWait, event.Thread = timing.Reached.Sub(timing.Requested), timing.Straggler
		if event.Shifts = e.pauseLeader.takeShifts(); partOf.number == 0 {
			event.Collection = int(e.collections.Inc())
		}
		e.recorder.Record(*event)
	}
	return ran
}

// Pause is TryPause until it is this thread's turn.
func (e *Env) Pause(thread *safepoint.Thread, work func(*Pause)) {
	for ran := false; !ran; {
		ran = e.TryPause(thread, work)
	}
}

// verified does a pause's work between two checks, and returns how long those took.
// A nil work is a pause for one check alone, which is no event.
func (e *Env) verified(work func(*Pause), pause *Pause) (verifying time.Duration) {
	if e.verifier != nil {
		verifying = e.check(e.verifier.BeforePause)
	}
	if work == nil {
		return verifying
	}
	e.lead(work, pause)
	if e.verifier != nil {
		verifying += e.check(e.verifier.AfterPause)
	}
	return verifying
}

func (e *Env) lead(work func(*Pause), pause *Pause) {
	leader := &e.pauseLeader
	leader.offCore = 0
	leader.startMeter()
	defer func() {
		leader.stopMeter()
		e.coordinator.Discount(leader.offCore)
	}()
	work(pause)
	e.endPause()
}

func (e *Env) check(verify func() error) time.Duration {
	start := time.Now()
	if err := verify(); err != nil {
		panic(err)
	}
	took := time.Since(start)
	e.verifying.Add(took)
	return took
}

// Now is the time by a clock that leaves out verification. A collector whose
// triggers go by it collects no more often for being verified.
func (e *Env) Now() time.Time { return time.Now().Add(-e.verifying.Load()) }
