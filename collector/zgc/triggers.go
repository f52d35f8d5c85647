package zgc

import (
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/predict"
	"example.com/gclab/heap"
)

const (
	// oneInAThousand is the number of deviations that a normal variable strays past that often.
	oneInAThousand    = 3.29
	warmUpCycles      = 3
	smallYoungPercent = 5
	// A cycle is assumed to halve throughput while it runs, so one in every 50 cycle times costs 1%.
	proactiveSpacing = 49
	proactiveTimeout = 5 * time.Minute
)

// readings are what the rules go by.
type readings struct {
	// requested is the cause that a mutator has given, if any.
	requested string
	stalled   bool
	// withinOnePage says that mutators have allocated less than a page since the last cycle began.
	withinOnePage bool
	// young is the part of used that a minor collection looks at.
	young, used, usedAfterLastCycle heap.Size
	sinceLastCycle                  time.Duration
	// In bytes per nanosecond, and nanoseconds.
	allocationRate, cycleTime predict.Sequence
}

// triggers are the director's rules, each a pure function of the readings.
type triggers struct {
	capacity heap.Size
	// headroom is what relocation needs in order to begin.
	headroom        heap.Size
	interval, timer time.Duration
	spikeTolerance  float64
	proactive       bool
}

func newTriggers(o options, config collector.Config, capacity, headroom heap.Size) triggers {
	return triggers{
		capacity:       capacity,
		headroom:       min(headroom, capacity/8),
		interval:       o.directorInterval.In(config),
		timer:          o.collectionInterval.In(config),
		spikeTolerance: float64(o.spikeTolerance.In(config)),
		proactive:      o.proactive.In(config),
	}
}

const (
	stallCause     = "Allocation Stall"
	rateCause      = "Allocation Rate"
	usageCause     = "High Usage"
	warmUpCause    = "Warmup"
	timerCause     = "Timer"
	proactiveCause = "Proactive"
)

func causes() []string {
	return []string{stallCause, rateCause, usageCause, warmUpCause, timerCause, proactiveCause}
}

// minorCause names the first rule that wants new objects collected now, as HotSpot's log does, or is empty.
func (t triggers) minorCause(r readings) string {
	switch {
	case r.stalled:
		return stallCause
	case r.requested != "" || t.interval == 0:
		return r.requested
	case r.young < t.capacity.Percent(smallYoungPercent) || r.used == r.usedAfterLastCycle && r.sinceLastCycle > t.interval:
		return "" // there is too little to collect, or nothing new
	case r.withinOnePage:
		// A cycle takes their page away. Each new one would pass for allocation, and bring on the next cycle.
		return ""
	case t.wouldRunOut(r):
		return rateCause
	case t.free(r) <= t.capacity.Percent(5):
		return usageCause
	default:
		return ""
	}
}

// cause is minorCause with the rules that want the whole heap collected.
func (t triggers) cause(r readings) string {
	switch cause := t.minorCause(r); {
	case cause != "" || t.interval == 0:
		return cause
	case t.warmingUp(r):
		return warmUpCause
	case t.timer > 0 && r.sinceLastCycle >= t.timer:
		return timerCause
	case t.proactive && t.isCheap(r):
		return proactiveCause
	default:
		return ""
	}
}

func (t triggers) free(r readings) heap.Size { return t.capacity.Minus(r.used + t.headroom) }

// warmingUp runs the first cycles at 10%, 20% and 30% used, to learn how long one takes.
func (t triggers) warmingUp(r readings) bool {
	cycles := r.cycleTime.Samples()
	return cycles < warmUpCycles && r.used > t.capacity.Percent(10*(cycles+1))
}

func longestCycle(r readings) float64 {
	return r.cycleTime.Mean() + oneInAThousand*r.cycleTime.Deviation()
}

// wouldRunOut reports whether, at the worst likely rate, memory would run out
// before a cycle that started at the next check had ended.
func (t triggers) wouldRunOut(r readings) bool {
	rate := t.spikeTolerance*r.allocationRate.Mean() + oneInAThousand*r.allocationRate.Deviation()
	return r.cycleTime.Samples() > 0 && rate*(longestCycle(r)+float64(t.interval)) > float64(t.free(r))
}

// isCheap reports whether there is something to collect, and doing so costs under 1% of throughput.
func (t triggers) isCheap(r readings) bool {
	grown := r.used > r.usedAfterLastCycle+t.capacity.Percent(10)
	return r.cycleTime.Samples() >= warmUpCycles && (grown || r.sinceLastCycle >= proactiveTimeout) &&
		float64(r.sinceLastCycle) >= proactiveSpacing*longestCycle(r)
}
