package result

import (
	"slices"
	"time"
)

// Cause is what held up an operation of an open loop.
type Cause string

// The causes.
const (
	InPause Cause = "pause"
	// InStall is a wait for memory.
	InStall Cause = "stall"
	// InBarrier is a barrier's wait for relocation, or the collector's work that it took on.
	InBarrier Cause = "barrier"
	// Descheduled is time in which the system kept the thread, or a pause that it waited for, off its core.
	Descheduled Cause = "descheduled"
	// InGoCollector is a pause of Go's own collector.
	InGoCollector Cause = "go_collector"
	// InOperation is the program's own work, with its barriers' ordinary paths.
	InOperation Cause = "operation"
)

// Causes lists them all, the collector's first.
func Causes() []Cause {
	return []Cause{InPause, InStall, InBarrier, Descheduled, InGoCollector, InOperation}
}

// ShortestDelay is the latency above which an open loop looks for a cause.
const ShortestDelay = 10 * time.Microsecond

// Delay is an episode in which one mutator was behind its timetable, told by its slowest operation.
type Delay struct {
	// Start is that operation's planned start, and Seconds its latency.
	Start   Seconds `json:"start_seconds"`
	Seconds Seconds `json:"seconds"`
	Cause   Cause   `json:"cause"`
	Thread  string  `json:"thread,omitempty"`
	// Operations counts those that the episode delayed.
	Operations int64 `json:"operations,omitempty"`
}

// Tail counts the slowest operations by their causes.
type Tail map[Cause]int64

// Tail returns the operations with at least half of a percentile's latency. One cause then has most of
// the tail only if the percentile would be far lower without it. It is empty if the runs have no causes,
// or the latency is too short to have any.
func (p *Pool) Tail(percentile Seconds) Tail {
	tail := Tail{}
	for _, r := range p.Runs {
		if r.Latency == nil || percentile.Duration() <= ShortestDelay {
			continue
		}
		for cause, packed := range r.Latency.ByCause {
			for _, bar := range packed.Unpack().Distribution() {
				if bar.Count > 0 && time.Duration(bar.To) >= percentile.Duration()/2 {
					tail[cause] += bar.Count
				}
			}
		}
	}
	return tail
}

// Share returns the part of the tail, from 0 to 1, that has one of these causes.
func (t Tail) Share(causes ...Cause) float64 {
	var part, whole int64
	for cause, count := range t {
		if whole += count; slices.Contains(causes, cause) {
			part += count
		}
	}
	return float64(part) / float64(max(1, whole))
}

// Collector returns the share that the collector under test caused.
func (t Tail) Collector() float64 { return t.Share(InPause, InStall, InBarrier) }

// Noise returns the share that the machine and Go's runtime caused.
func (t Tail) Noise() float64 { return t.Share(Descheduled, InGoCollector) }
