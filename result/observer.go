package result

import (
	"cmp"
	"slices"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// Observer follows the timed part of a run as it goes, and is given in all what
// the result holds. It is never called twice at once, and may be slow.
type Observer interface {
	// Begin comes first, and tells when the timed part began. Other times count from then.
	Begin(started time.Time)
	// Event is given each event, soon after its end, on the run's own clock and with its workers' shifts.
	Event(metrics.Event)
	// Latencies is given the operations that ended since the last call and
	// before until. It must not keep the histogram.
	Latencies(until Seconds, nanoseconds Histogram)
	// Sample is called a few times a second, and last of all with the run's totals.
	Sample(Sample)
}

// Observers is an observer that tells each of its own in turn.
type Observers []Observer

// Begin implements [Observer].
func (all Observers) Begin(started time.Time) {
	for _, o := range all {
		o.Begin(started)
	}
}

// Event implements [Observer].
func (all Observers) Event(e metrics.Event) {
	for _, o := range all {
		o.Event(e)
	}
}

// Latencies implements [Observer].
func (all Observers) Latencies(until Seconds, nanoseconds Histogram) {
	for _, o := range all {
		o.Latencies(until, nanoseconds)
	}
}

// Sample implements [Observer].
func (all Observers) Sample(s Sample) {
	for _, o := range all {
		o.Sample(s)
	}
}

// Sample is the state of a run at one moment. Its totals count from the start of the timed part.
type Sample struct {
	At         Seconds
	Operations uint64
	// MutatorCPU is the whole process's processor time, less the collector's.
	MutatorCPU, CollectorCPU Seconds
	Counters, Gauges         map[string]uint64
	// Spaces has an entry for each space that holds memory.
	Spaces map[string]Occupancy
}

// Occupancy is the memory that a space holds, how much of that has been handed
// out, and how much of that has not been found dead.
type Occupancy struct{ Committed, Used, Live heap.Size }

// Replay gives an observer what a measured result holds, which is less than it would have had of the run.
func (r *Result) Replay(o Observer) {
	o.Begin(r.Started)
	byEnd := make([]*metrics.Event, len(r.Events))
	for i := range r.Events {
		byEnd[i] = &r.Events[i]
	}
	slices.SortStableFunc(byEnd, func(a, b *metrics.Event) int {
		// A log rounds its times, so a cycle's last steps may seem to end together.
		return cmp.Or(a.End().Compare(b.End()), cmp.Compare(lateness(a.Role), lateness(b.Role)))
	})
	for _, e := range byEnd {
		o.Event(*e)
	}
	if r.Latency != nil {
		o.Latencies(r.Seconds, r.Latency.Histogram.Unpack())
	}
	o.Sample(Sample{At: r.Seconds, Operations: r.Operations, Counters: r.Counters, Gauges: r.Gauges})
}

func lateness(role metrics.Role) int {
	if role == metrics.LastStep || role == metrics.CycleAbort {
		return 1
	}
	return 0
}
