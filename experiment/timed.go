package experiment

import (
	"sync"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/sched"
)

// timedPart takes readings at both ends of the timed part, and keeps the events between.
type timedPart struct {
	// expired tells the loops that their time is up.
	expired atomic.Bool
	events  Events

	// telling is held while the observer is called.
	telling   sync.Mutex
	observer  Observer
	announced bool

	// mu is held while either end reads the clock, so that the sink, which runs
	// later than an event's end, always knows on which side that fell.
	mu              sync.Mutex
	first, last     reading
	peak, final     heap.Size
	goFirst, goLast GoCollector
	alarm           *time.Timer
}

// reading is the heap's running totals at one moment.
type reading struct {
	at                       time.Time
	collectorCPU, processCPU time.Duration
	verifying                time.Duration
	counters, gauges         map[string]uint64
}

func read(h *collector.Runtime) reading {
	process := sched.ProcessCPU()
	return reading{
		counters: h.Counters().Snapshot(), gauges: h.Counters().Levels(),
		verifying:    h.Verifying(),
		collectorCPU: h.CollectorCPU(), processCPU: process.User + process.System, at: time.Now(),
	}
}

// begin starts the timed part, unless the run is already over. A limit of 0 is none.
func (t *timedPart) begin(h *collector.Runtime, limit time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.last.at.IsZero() {
		return
	}
	h.TakePeak()
	t.goFirst = readGoCollector()
	t.first = read(h)
	if limit > 0 {
		t.alarm = time.AfterFunc(limit, func() { t.expired.Store(true) })
	}
}

// end ends the timed part. Only the first call counts.
func (t *timedPart) end(h *collector.Runtime) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.last.at.IsZero() {
		return
	}
	t.last, t.final, t.peak = read(h), h.Used(), h.TakePeak()
	t.goLast = readGoCollector()
	if t.alarm != nil {
		t.alarm.Stop()
	}
}

// audit adds the gauges that a collector can measure only in a pause, which must not be a timed one.
func (t *timedPart) audit(h *collector.Runtime, m *mutator.Mutator) {
	if h.Audit(m) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.last.gauges = h.Counters().Levels()
	}
}

func (t *timedPart) began() bool { return !t.first.at.IsZero() }

// bounds returns when the timed part began and ended. A zero time has not come yet.
func (t *timedPart) bounds() (from, to time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.first.at, t.last.at
}

// tell calls the observer, if there is one, after the timed part has begun. No mutator calls it.
func (t *timedPart) tell(call func(Observer)) {
	if t.observer == nil {
		return
	}
	t.telling.Lock()
	defer t.telling.Unlock()
	if !t.announced {
		t.announced = true
		t.observer.Begin(t.first.at.UTC())
	}
	call(t.observer)
}

// record is the heap's sink.
func (t *timedPart) record(measured metrics.Event) {
	from, to := t.bounds()
	measured, inside := clip(measured, from, to)
	if !inside {
		return
	}
	event := newEvent(measured, from)
	t.events = append(t.events, event)
	t.tell(func(o Observer) {
		event.Shifts = newShifts(measured.Shifts, from)
		o.Event(event)
	})
}

// clip reports whether an event ended between from and to, and cuts off any
// part before from. A zero time is one that has not come yet.
func clip(event metrics.Event, from, to time.Time) (clipped metrics.Event, inside bool) {
	end := event.Start.Add(event.Duration)
	if from.IsZero() || !end.After(from) || (!to.IsZero() && end.After(to)) {
		return event, false
	}
	if early := from.Sub(event.Start); early > 0 {
		event.Start, event.Duration = from, event.Duration-early
		event.SafepointWait = max(0, event.SafepointWait-early)
	}
	return event, true
}

// report fills in a result, once the heap has closed.
func (t *timedPart) report(result *Result, totals Sample) {
	result.Started, result.Seconds, result.Operations = t.first.at.UTC(), totals.At, totals.Operations
	result.CollectorCPU, result.MutatorCPU = &totals.CollectorCPU, &totals.MutatorCPU
	result.PeakHeap, result.FinalHeap, result.Counters, result.Gauges = t.peak, t.final, totals.Counters, totals.Gauges
	result.Verification = SecondsOf(t.last.verifying - t.first.verifying)
	result.GoCollector = new(t.goLast.plus(-1, t.goFirst))
	result.Events = append(Events{}, t.events...)
	result.Events.Sort()
	pauses, waits, stalls := t.events.Summaries()
	result.Pauses, result.SafepointWaits, result.Stalls = &pauses, &waits, &stalls
}
