package experiment

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"example.com/gclab/mutator"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

const (
	idleName                  = "idle control"
	idleRate                  = 100_000
	idleLength result.Seconds = 1
)

// IdleControl returns an open loop, in the heap of another run, whose operations
// do nothing. Whatever latency it shows is the machine's own.
func IdleControl(beside result.Spec) result.Spec {
	return result.Spec{Collector: beside.Collector, Workload: idleName, Settings: result.Settings{
		Size: 1, Mutators: 1, Rate: idleRate, Heap: beside.Heap, Cores: beside.Cores,
		Duration: min(max(beside.Planned(), result.SecondsOf(minDuration)), idleLength),
	}}
}

// AddIdleControl runs a control, if the comparison is whole and has measured latency.
func AddIdleControl(ctx context.Context, c *result.Comparison, run Runner) error {
	open := slices.IndexFunc(c.Runs, func(r *result.Result) bool { return r.Rate > 0 })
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

func readGoCollector() result.GoCollector {
	var totals debug.GCStats
	debug.ReadGCStats(&totals)
	return result.GoCollector{Cycles: totals.NumGC, Paused: result.SecondsOf(totals.PauseTotal)}
}
