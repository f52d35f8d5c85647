// Package stream writes runs as they go, in the formats of other tools: a
// HotSpot GC log, a trace for Perfetto and an HdrHistogram log.
//
// Invariants:
//   - Every write is of whole lines, so a reader that follows the file sees no half of one.
//   - Write errors are the writer's to keep and report. A run goes on without its log.
package stream

import (
	"strconv"

	"example.com/gclab/heap"
	"example.com/gclab/report"
	"example.com/gclab/result"
)

// Format writes any number of runs, one after another, to one writer.
type Format interface {
	// Run returns the observer of the next run. Its size of a reference is 0 if unknown.
	Run(spec result.Spec, referenceSize heap.Size) Run
	// Finish writes whatever follows the last run.
	Finish()
}

// Run is an observer that is also told when there is no more to come.
type Run interface {
	result.Observer
	// End is called last, even if the run never began.
	End()
}

func describe(spec result.Spec) string {
	loop := "closed loop"
	if spec.Rate > 0 {
		loop = strconv.FormatFloat(spec.Rate, 'f', -1, 64) + " ops/s"
	}
	return report.Plain(spec.Collector + " on " + spec.Workload + ", " + loop)
}
