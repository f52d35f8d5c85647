package main

import (
	"context"
	"fmt"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// A sample is one run's timed part, and the peak resident memory of its whole process.
type sample struct {
	*result.Result
	resident heap.Size
}

// A measure is one figure of a sample, worked out in the same way for both sides.
type measure struct {
	name, unit string
	of         func(sample) float64
	// summed says that cases add up, where other measures take a geometric mean.
	summed bool
	// needsPause says that a run without a pause has no such figure.
	needsPause bool
	// tail says that single runs can be far out, so that sides compare by their medians.
	tail bool
}

func (j job) measures() []measure {
	pauses := func(s sample) result.Summary { return s.Events.Of(metrics.Pause).Lengths() }
	speed := []measure{{name: "Run time", unit: "s", of: func(s sample) float64 { return float64(s.Seconds) }}}
	if j.rate > 0 {
		speed = []measure{
			{name: "Latency p99", unit: "µs", tail: true, of: func(s sample) float64 { return 1e6 * float64(s.Latency.P99) }},
			{name: "Latency p99.9", unit: "µs", tail: true, of: func(s sample) float64 { return 1e6 * float64(s.Latency.P999) }},
		}
	}
	return append(speed, []measure{
		{name: "Total pause", unit: "ms", of: func(s sample) float64 { return 1e3 * float64(pauses(s).Total) }},
		{name: "Median pause", unit: "ms", needsPause: true, of: func(s sample) float64 { return 1e3 * float64(pauses(s).P50) }},
		{name: "Stall time", unit: "ms", summed: true, of: func(s sample) float64 { return 1e3 * float64(s.Events.Of(metrics.Stall).Lengths().Total) }},
		{name: "Peak memory", unit: "MiB", of: func(s sample) float64 { return float64(s.resident) / float64(heap.MiB) }},
	}...)
}

func (m measure) values(samples []sample) (values []float64) {
	for _, s := range samples {
		if value := m.of(s); value > 0 || !m.needsPause {
			values = append(values, value)
		}
	}
	return values
}

// The two sides of every ratio.
const (
	ours = iota
	theirs
	sides
)

type runner func(context.Context, design, job) (sample, error)

// An outcome is one case: a job under one design, on both sides. One that failed has no samples.
type outcome struct {
	design  string
	job     job
	samples [sides][]sample
	err     error
}

// contest is how each case is run.
type contest struct {
	runners [sides]runner
	repeats int
	limit   time.Duration
}

// hold runs a case. The sides take turns, and turns at going first, so that drift favours neither.
func (c contest) hold(ctx context.Context, d design, j job) outcome {
	var samples [sides][]sample
	for repeat := range c.repeats {
		for turn := range sides {
			side := (repeat + turn) % sides
			limited, cancel := context.WithTimeoutCause(ctx, c.limit, fmt.Errorf("no result after %v", c.limit))
			s, err := c.runners[side](limited, d, j)
			cancel()
			samples[side] = append(samples[side], s)
			if first := samples[ours][0]; err == nil && s.Checksum != first.Checksum {
				err = fmt.Errorf("the checksum is %s, where gclab first gave %s", s.Checksum, first.Checksum)
			}
			if err != nil {
				return outcome{design: d.name, job: j, err: fmt.Errorf("%s: %w", [sides]string{"gclab", "HotSpot"}[side], err)}
			}
		}
	}
	return outcome{design: d.name, job: j, samples: samples}
}
