package export

import (
	"strconv"

	"example.com/gclab/heap"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// Stream writes any number of runs, one after another, to one writer.
type Stream interface {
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
	return words.Plain(spec.Collector + " on " + spec.Workload + ", " + loop)
}
