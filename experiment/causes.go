package experiment

import (
	"cmp"
	"slices"
	"time"

	"example.com/gclab/result"
)

// causeIndex is a place in [result.Causes].
type causeIndex int

const (
	inPause causeIndex = iota
	inStall
	inBarrier
	offCore
	inGoCollector
	inOperation
	causeCount
)

// explain adds to a result what the lanes found, once their loops have ended. The timed part began at start.
func (log *latencyLog) explain(measured *result.Result, start time.Time) {
	causes := result.Causes()
	for i, l := range log.lanes {
		l.caughtUp()
		for _, e := range l.slowest {
			measured.Slowest = append(measured.Slowest, result.Delay{
				Start: result.SecondsOf(l.origin.Sub(start) + e.planned), Seconds: result.SecondsOf(e.latency),
				Cause: causes[e.cause], Thread: result.MutatorName(i), Operations: e.operations,
			})
		}
	}
	slices.SortStableFunc(measured.Slowest, func(a, b result.Delay) int { return cmp.Compare(b.Seconds, a.Seconds) })
	measured.Slowest = slices.Clone(measured.Slowest[:min(len(measured.Slowest), slowestKept)])
	measured.Latency.ByCause = map[result.Cause]result.PackedHistogram{}
	for i, cause := range causes {
		all := newCoarseHistogram()
		for _, l := range log.lanes {
			all.Merge(l.byCause[i].Histogram)
		}
		if all.TotalCount() > 0 {
			measured.Latency.ByCause[cause] = all.Pack()
		}
	}
}
