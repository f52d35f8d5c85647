package experiment

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

const (
	idleName           = "idle control"
	idleRate           = 100_000
	idleLength Seconds = 1
)

// IdleControl returns an open loop, in the heap of another run, whose operations
// do nothing. Whatever latency it shows is the machine's own.
func IdleControl(beside Spec) Spec {
	return Spec{Collector: beside.Collector, Workload: idleName, Settings: Settings{
		Size: 1, Mutators: 1, Rate: idleRate, Heap: beside.Heap, Cores: beside.Cores,
		Duration: min(max(beside.Planned(), SecondsOf(minDuration)), idleLength),
	}}
}

// AddIdleControl runs a control, if the comparison is whole and has measured latency.
func (c *Comparison) AddIdleControl(ctx context.Context, run Runner) error {
	open := slices.IndexFunc(c.Runs, func(r *Result) bool { return r.Rate > 0 })
	if open < 0 || c.Partial {
		return nil
	}
	switch control, err := run(ctx, IdleControl(c.Runs[open].Spec)); {
	case errors.Is(err, ErrInterrupted):
		c.Partial = true
	case err != nil:
		return fmt.Errorf("%s: %w", idleName, err)
	default:
		c.Controls = append(c.Controls, control)
	}
	return nil
}

func idleWorkload() workload.Workload {
	return workload.Workload{Name: idleName, MaxSize: 1, Prepare: func(*mutator.Mutator, int) workload.Program {
		return func(m *mutator.Mutator, _ workload.Random) workload.Part { return idlePart{m} }
	}}
}

type idlePart struct{ m *mutator.Mutator }

func (p idlePart) Op(uint64) uint64 {
	p.m.Poll()
	return 0
}

func (idlePart) Finish() uint64 { return 0 }

// GoCollector is the work of Go's own collector, which manages the testbed and not its heap.
type GoCollector struct {
	Cycles int64 `json:"cycles"`
	// Paused is how long it stopped the whole process.
	Paused Seconds `json:"paused_seconds"`
}

func readGoCollector() GoCollector {
	var totals debug.GCStats
	debug.ReadGCStats(&totals)
	return GoCollector{totals.NumGC, SecondsOf(totals.PauseTotal)}
}

func (g GoCollector) plus(times int64, other GoCollector) GoCollector {
	return GoCollector{g.Cycles + times*other.Cycles, g.Paused + Seconds(times)*other.Paused}
}
