package experiment

import (
	"context"
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// Samples begin close together, so that a short run has a heap map too, and
// then draw apart, so that a long one is hardly disturbed.
const (
	shortestInterval = 20 * time.Millisecond
	longestInterval  = 250 * time.Millisecond
	// intervalShare is the part of the run so far that passes before the next sample.
	intervalShare = 32
)

// watch samples the timed part until it or ctx ends. It polls, so that no
// mutator pays for waking it.
func (r *run) watch(ctx context.Context) {
	for interval := shortestInterval; ; {
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return
		}
		if from, to := r.timed.bounds(); from.IsZero() {
			continue
		} else if !to.IsZero() {
			return
		}
		extents := r.heap.Survey(nil)
		now := read(r.heap)
		if _, to := r.timed.bounds(); !to.IsZero() {
			return // the reading may hold some of the finish
		}
		r.spaces = occupancies(extents)
		sample := r.sample(now)
		r.heapMap.Add(sample.At, extents)
		if r.latencies != nil {
			r.latencies.poll(sample.At)
		}
		r.timed.tell(func(o result.Observer) { o.Sample(sample) })
		interval = min(max(sample.At.Duration()/intervalShare, shortestInterval), longestInterval)
	}
}

// sample returns what has changed between the start of the timed part and a reading.
func (r *run) sample(now reading) result.Sample {
	first := r.timed.first
	collectorCPU := now.collectorCPU - first.collectorCPU
	s := result.Sample{
		At: result.SecondsOf(max(now.at.Sub(first.at), time.Nanosecond)), Spaces: r.spaces,
		CollectorCPU: result.SecondsOf(collectorCPU), MutatorCPU: result.SecondsOf(max(0, now.processCPU-first.processCPU-collectorCPU)),
		Counters: map[string]uint64{}, Gauges: now.gauges,
	}
	for name, total := range now.counters {
		s.Counters[name] = total - first.counters[name]
	}
	for i := range r.tallies {
		s.Operations += r.tallies[i].operations.Load()
	}
	return s
}

func occupancies(extents []metrics.Extent) map[string]result.Occupancy {
	spaces := map[string]result.Occupancy{}
	for _, e := range extents {
		o := spaces[e.Space]
		spaces[e.Space] = result.Occupancy{Committed: o.Committed + e.Size, Used: o.Used + e.Used, Live: o.Live + e.Live}
	}
	return spaces
}
