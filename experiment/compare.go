package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// MaxRepeat bounds Plan.Repeat.
const MaxRepeat = 1000

const (
	// openLoad is the share of the slowest closed loop's pace at which the open loop runs.
	openLoad = 0.5
	// timingAllowance stands for the clock read and the record that only an open loop adds to an operation.
	timingAllowance = 50 * time.Nanosecond
)

// Plan is a comparison to be run.
type Plan struct {
	// Specs has one entry for each collector. Without a rate, they run first in
	// a closed loop and then in an open one. With one, they run only at that rate.
	Specs  []Spec
	Repeat int
}

// Runs returns how many runs the plan has, if none fails.
func (p Plan) Runs() int {
	if p.choosesRate() {
		return 2 * p.Repeat * len(p.Specs)
	}
	return p.Repeat * len(p.Specs)
}

func (p Plan) choosesRate() bool {
	return !slices.ContainsFunc(p.Specs, func(s Spec) bool { return s.Rate != 0 })
}

// Check reports the first thing in the plan that cannot be run.
func (p Plan) Check(catalog Catalog) error {
	if p.Repeat < 1 || p.Repeat > MaxRepeat {
		return fmt.Errorf("a repeat of %d is out of range: use 1 to %d", p.Repeat, MaxRepeat)
	}
	for _, spec := range p.Specs {
		if err := catalog.Check(spec); err != nil {
			return err
		}
	}
	return nil
}

// Runner does one run, with the results and errors of [Catalog.Run].
type Runner func(context.Context, Spec) (*Result, error)

// Within returns a runner that stops a run at a time limit, set-up included, as [TimedOut].
func (run Runner) Within(limit time.Duration) Runner {
	return func(ctx context.Context, spec Spec) (*Result, error) {
		limited, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		result, err := run(limited, spec)
		if err != nil && limited.Err() != nil && ctx.Err() == nil && KindOf(err) == OtherFailure {
			return nil, TimeOut(limit)
		}
		return result, err
	}
}

// TimeOut returns the failure of a run that reached a limit.
func TimeOut(limit time.Duration) *Failure {
	return &Failure{Kind: TimedOut, Message: fmt.Sprintf("stopped at the time limit of %v", limit)}
}

// Comparison is a set of runs, in the order in which they were made.
type Comparison struct {
	Format int `json:"format"`
	// Partial says that the comparison was interrupted.
	Partial  bool       `json:"partial,omitempty"`
	Runs     []*Result  `json:"runs"`
	Failures []*Failure `json:"failures,omitempty"`
	// Controls are the runs of [IdleControl].
	Controls []*Result `json:"idle_controls,omitempty"`
	// LatencyLimit, if set, asks reports for the highest rate that meets it.
	LatencyLimit LatencyLimit `json:"latency_limit,omitzero"`
}

// Add takes in another comparison's runs.
func (c *Comparison) Add(other *Comparison) {
	c.Partial, c.LatencyLimit = c.Partial || other.Partial, cmp.Or(other.LatencyLimit, c.LatencyLimit)
	c.Runs, c.Failures = append(c.Runs, other.Runs...), append(c.Failures, other.Failures...)
	c.Controls = append(c.Controls, other.Controls...)
}

// Compare carries out a plan, one run at a time. The collectors take turns, so
// that a drift in the machine's speed falls on all alike. One that fails is not
// run again, and the others go on. [Comparison.Err] tells how it went.
func Compare(ctx context.Context, plan Plan, run Runner) *Comparison {
	c := &Comparison{Format: Format, Runs: []*Result{}}
	survivors := c.interleave(ctx, plan, run)
	if plan.choosesRate() && len(survivors) > 0 {
		c.interleave(ctx, Plan{atRate(survivors, sustainableRate(c.Runs)), plan.Repeat}, run)
	}
	return c
}

func atRate(specs []Spec, rate float64) []Spec {
	specs = slices.Clone(specs)
	for i := range specs {
		specs[i].Rate = rate
	}
	return specs
}

// interleave runs the plan's specs as they are, and returns those that can go on.
func (c *Comparison) interleave(ctx context.Context, plan Plan, run Runner) []Spec {
	specs := plan.Specs
	for range plan.Repeat {
		var survivors []Spec
		for _, spec := range specs {
			result, err := run(ctx, spec)
			if result != nil {
				c.Runs = append(c.Runs, result)
			}
			switch {
			case errors.Is(err, ErrInterrupted):
				c.Partial = true
				return nil
			case err != nil:
				c.Failures = append(c.Failures, NewFailure(spec, err))
			default:
				survivors = append(survivors, spec)
			}
		}
		specs = survivors
	}
	return specs
}

// sustainableRate returns a rate, of two significant digits, that leaves even
// the slowest of these closed loops time to catch up after a pause.
func sustainableRate(closed []*Result) float64 {
	rate := float64(maxRate)
	for _, r := range closed {
		busy := float64(min(r.Mutators, r.Machine.Cores))
		rate = min(rate, openLoad*busy/(busy/r.Throughput+timingAllowance.Seconds()))
	}
	if rate < 10 {
		return max(math.Floor(rate*100)/100, minRate)
	}
	unit := math.Pow10(int(math.Log10(rate)) - 1)
	return math.Floor(rate/unit) * unit
}

// Checksums compares the checksums of runs that did the same work. It returns
// how many runs had another to be checked against, and the first disagreement.
func (c *Comparison) Checksums() (checked int, err error) {
	alike := map[string][]*Result{}
	for _, r := range c.Runs {
		if r.Checksum == "" {
			continue
		}
		// Runs of a set duration do different numbers of operations.
		work := fmt.Sprintf("%q %s %d %d %v", r.Workload, r.Edition(), r.Size, r.Seed, r.MutatorOperations)
		alike[work] = append(alike[work], r)
		if first := alike[work][0]; err == nil && first.Checksum != r.Checksum {
			err = &Failure{Kind: Corruption, Message: fmt.Sprintf("checksums disagree on %s: %s gave %s and %s gave %s",
				r.Workload, first.Collector, first.Checksum, r.Collector, r.Checksum)}
		}
	}
	for _, runs := range alike {
		if len(runs) > 1 {
			checked += len(runs)
		}
	}
	return checked, err
}

// Err returns every unexpected failure, joined, or nil. Its kind is Corruption if any
// failure's is, and OutOfMemory only if that is how every run ended.
func (c *Comparison) Err() error {
	_, err := c.Checksums()
	corrupt, starved := err != nil, len(c.Runs) == 0
	for _, failure := range c.Failures {
		if failure.Expected {
			continue
		}
		err = errors.Join(err, failure)
		corrupt = corrupt || failure.Kind == Corruption
		starved = starved && failure.Kind == OutOfMemory
	}
	switch {
	case err == nil:
		return nil
	case corrupt:
		return &Failure{Kind: Corruption, Message: err.Error()}
	case starved:
		return &Failure{Kind: OutOfMemory, Message: err.Error()}
	}
	return &Failure{Kind: OtherFailure, Message: err.Error()}
}
