package experiment

import (
	"sync"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/result"
	"example.com/gclab/sched"
)

// timedPart takes readings at both ends of the timed part, and keeps the events between.
type timedPart struct {
	// expired tells the loops that their time is up.
	expired atomic.Bool
	events  result.Events

	// telling is held while the observer is called.
	telling   sync.Mutex
	observer  result.Observer
	announced bool

	// mu is held while either end reads the clock, so that the sink, which runs
	// later than an event's end, always knows on which side that fell.
	mu              sync.Mutex
	first, last     reading
	peak, final     heap.Size
	goFirst, goLast result.GoCollector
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
func (t *timedPart) tell(call func(result.Observer)) {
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
func (t *timedPart) record(event metrics.Event) {
	from, to := t.bounds()
	event, inside := clip(event, from, to)
	if !inside {
		return
	}
	if event.Role == metrics.NoRole {
		event.Role, event.Generation = result.Classify(event.Kind, event.Name)
	}
	shifts := event.Shifts
	event.Start, event.Shifts = onRunClock(event.Start, from), nil // they are too many for a result to keep
	t.events = append(t.events, event)
	t.tell(func(o result.Observer) {
		for _, s := range shifts {
			if s.End.After(from) {
				event.Shifts = append(event.Shifts, metrics.Shift{Worker: s.Worker, Start: onRunClock(s.Start, from), End: onRunClock(s.End, from)})
			}
		}
		o.Event(event)
	})
}

// onRunClock counts a time from the start of the timed part, which is the zero time.
func onRunClock(at, start time.Time) time.Time { return time.Time{}.Add(max(0, at.Sub(start))) }

// clip reports whether an event ended between from and to, and cuts off any
// part before from. A zero time is one that has not come yet.
func clip(event metrics.Event, from, to time.Time) (clipped metrics.Event, inside bool) {
	end := event.End()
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
func (t *timedPart) report(measured *result.Result, totals result.Sample) {
	measured.Started, measured.Seconds, measured.Operations = t.first.at.UTC(), totals.At, totals.Operations
	measured.CollectorCPU, measured.MutatorCPU = &totals.CollectorCPU, &totals.MutatorCPU
	measured.PeakHeap, measured.FinalHeap, measured.Counters, measured.Gauges = t.peak, t.final, totals.Counters, totals.Gauges
	measured.Verification = result.SecondsOf(t.last.verifying - t.first.verifying)
	measured.GoCollector = new(t.goLast.Since(t.goFirst))
	measured.Events = append(result.Events{}, t.events...)
	measured.Events.Sort()
	pauses, waits, stalls := t.events.Summaries()
	measured.Pauses, measured.SafepointWaits, measured.Stalls = &pauses, &waits, &stalls
}
