package result

import (
	"slices"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/stats"
)

// sustainedShare is how much of the rate asked for an open loop must reach.
const sustainedShare = 0.95

// Pool is the repeats of one run, taken together as if they were one long one.
type Pool struct {
	Runs []*Result
	// Seconds, Operations, Missed and CollectorCPU are sums.
	Seconds            Seconds
	Operations, Missed uint64
	CollectorCPU       *Seconds
	// Slowest and Fastest are the throughputs of single runs.
	Slowest, Fastest float64
	PeakHeap         heap.Size
	// MutatorCPU and GoCollector are sums too. Like CollectorCPU, they are nil unless every run has them.
	MutatorCPU  *Seconds
	GoCollector *GoCollector
	// StallsUnknown says that the runs come from a log that would not show stalls.
	StallsUnknown bool

	Pauses, SafepointWaits, Stalls Summary
	Latency                        Summary

	lost lostTimes
}

// NewPool pools runs, or returns nil if none measured anything. Partial runs
// count only if there are no others, since they would tilt the sums.
func NewPool(runs []*Result) *Pool {
	anyWhole := slices.ContainsFunc(runs, func(r *Result) bool { return !r.Partial })
	p := &Pool{}
	for _, r := range runs {
		if r.Measured() && (!r.Partial || !anyWhole) {
			p.add(r)
		}
	}
	if len(p.Runs) == 0 {
		return nil
	}
	p.Pauses, p.SafepointWaits, p.Stalls = p.lost.summaries()
	p.lost.safepointWaits = nil
	if slices.ContainsFunc(p.Runs, func(r *Result) bool { return r.Latency != nil }) {
		p.Latency = p.Latencies().Summary()
	}
	if slices.ContainsFunc(p.Runs, func(r *Result) bool { return r.Log != nil && r.SafepointWaits == nil }) {
		p.SafepointWaits = Summary{}
	}
	if slices.ContainsFunc(p.Runs, func(r *Result) bool { return r.Seconds == 0 }) {
		p.Seconds = 0 // a log without times
	}
	return p
}

func (p *Pool) add(r *Result) {
	if len(p.Runs) == 0 {
		p.Slowest, p.CollectorCPU, p.MutatorCPU, p.GoCollector = r.Throughput, new(Seconds), new(Seconds), &GoCollector{}
	}
	p.Runs = append(p.Runs, r)
	p.Seconds += r.Seconds
	p.Operations += r.Operations
	p.Missed += r.Missed
	p.Slowest, p.Fastest = min(p.Slowest, r.Throughput), max(p.Fastest, r.Throughput)
	p.PeakHeap = max(p.PeakHeap, r.PeakHeap)
	p.lost.add(r.Events)
	p.StallsUnknown = p.StallsUnknown || r.Log != nil && r.Stalls == nil
	sum := func(a, b Seconds) Seconds { return a + b }
	p.CollectorCPU, p.MutatorCPU = ifBoth(p.CollectorCPU, r.CollectorCPU, sum), ifBoth(p.MutatorCPU, r.MutatorCPU, sum)
	p.GoCollector = ifBoth(p.GoCollector, r.GoCollector, GoCollector.plus)
}

func ifBoth[T Seconds | GoCollector](a, b *T, combine func(T, T) T) *T {
	if a == nil || b == nil {
		return nil
	}
	return new(combine(*a, *b))
}

// Each returns a measure of every repeat, from which an interval can be had.
func (p *Pool) Each(measure func(*Result) float64) []float64 {
	values := make([]float64, len(p.Runs))
	for i, r := range p.Runs {
		values[i] = measure(r)
	}
	return values
}

// Lengths returns how long each pause, or else each stall, took, shortest first. The caller must not change them.
func (p *Pool) Lengths(kind metrics.Kind) []time.Duration {
	if kind == metrics.Pause {
		return p.lost.pauses
	}
	return p.lost.stalls
}

// Latencies merges the runs' histograms. It does so on each call, since thousands would be too large to keep.
func (p *Pool) Latencies() Histogram {
	all := NewHistogram()
	for _, r := range p.Runs {
		if r.Latency != nil {
			all.Merge(r.Latency.Histogram.Unpack().Histogram)
		}
	}
	return all
}

// Sustained reports whether every run kept up with its rate. If not, latency
// measures the length of the run more than it does the collector.
func (p *Pool) Sustained() bool {
	return p.Missed == 0 && p.Slowest >= sustainedShare*p.Runs[0].Rate
}

// paired returns the throughputs of the runs that both pools have in the same rounds.
func (p *Pool) paired(other *Pool) (own, others []float64, sequential bool) {
	partners := map[Round]*Result{}
	for _, r := range other.Runs {
		partners[r.Round] = r
	}
	for _, r := range p.Runs {
		if partner := partners[r.Round]; partner != nil && r.Round != (Round{}) {
			own, others, sequential = append(own, r.Throughput), append(others, partner.Throughput), sequential || r.Round.Sequential
		}
	}
	return own, others, sequential
}

// PairsWith reports whether two pools were run in the same rounds, but for one that an interrupt or a failure cut short.
func (p *Pool) PairsWith(other *Pool) bool {
	own, _, _ := p.paired(other)
	return len(own) > 0 && len(own) >= max(len(p.Runs), len(other.Runs))-1
}

// ThroughputOver divides the pool's throughput by another's, pair by pair if it can.
func (p *Pool) ThroughputOver(other *Pool) (stats.Ratio, bool) {
	if p.PairsWith(other) {
		return stats.PairedRatio(p.paired(other))
	}
	throughput := func(r *Result) float64 { return r.Throughput }
	return stats.RatioOf(p.Each(throughput), other.Each(throughput))
}
