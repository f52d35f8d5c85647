package experiment

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/gclab/result"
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
	Specs []result.Spec
	// Repeat is how many rounds each loop has. With 0, the closed loop goes on
	// until its throughput ratios are known to [Precision], or [TimeBudget] is used up.
	Repeat int
}

// Runs returns how many runs the plan has if none fails, or 0 if that depends on their results.
func (p Plan) Runs() int {
	if p.choosesRate() {
		return 2 * p.Repeat * len(p.Specs)
	}
	return p.Repeat * len(p.Specs)
}

func (p Plan) choosesRate() bool {
	return !slices.ContainsFunc(p.Specs, func(s result.Spec) bool { return s.Rate != 0 })
}

// Check reports the first thing in the plan that cannot be run.
func (p Plan) Check(catalog Catalog) error {
	if p.Repeat < 0 || p.Repeat > MaxRepeat {
		return fmt.Errorf("a repeat of %d is out of range: use 1 to %d", p.Repeat, MaxRepeat)
	}
	for _, spec := range p.Specs {
		if err := catalog.Check(spec); err != nil {
			return err
		}
	}
	return nil
}

// Compare carries out a plan, one run at a time. The collectors take turns, and turns at
// going first, so that a drift in the machine's speed falls on all alike. One that fails is
// not run again, and the others go on. [result.Comparison.Err] tells how it went.
func Compare(ctx context.Context, plan Plan, run Runner) *result.Comparison {
	c := &result.Comparison{Format: result.Format, Runs: []*result.Result{}}
	clock, specs := newBudget(), plan.Specs
	closed := func(rounds int, _ []result.Spec) bool { return rounds < plan.Repeat }
	open := closed
	if plan.Repeat == 0 {
		closed = func(rounds int, specs []result.Spec) bool { return clock.wantsClosedRound(rounds, specs, c.Runs) }
		open = clock.wantsOpenRound
	}
	if plan.choosesRate() {
		if specs = runRounds(ctx, c, specs, run, plan.Repeat == 0, closed); len(specs) > 0 {
			specs = atRate(specs, sustainableRate(c.Runs))
		}
	}
	runRounds(ctx, c, specs, run, false, open)
	return c
}

// runRounds runs the specs for as long as more says, and returns those that can go on.
func runRounds(ctx context.Context, c *result.Comparison, specs []result.Spec, run Runner, sequential bool, more func(done int, specs []result.Spec) bool) []result.Spec {
	series := rand.Text()[:10]
	for done := 0; len(specs) > 0 && more(done, specs); done++ {
		first := done % len(specs)
		for _, spec := range slices.Concat(specs[first:], specs[:first]) {
			if !attempt(ctx, c, spec, run, result.Round{Series: series, Number: done + 1, Sequential: sequential}) {
				specs = slices.DeleteFunc(slices.Clone(specs), func(s result.Spec) bool { return sameRun(s, spec) })
			}
			if c.Partial {
				return nil
			}
		}
	}
	return specs
}

// attempt adds the outcome of one run, and reports whether that ran to its end.
func attempt(ctx context.Context, c *result.Comparison, spec result.Spec, run Runner, round result.Round) bool {
	measured, err := run(ctx, spec)
	if measured != nil {
		measured.Round, c.Runs = round, append(c.Runs, measured)
	}
	if errors.Is(err, ErrInterrupted) {
		c.Partial = true
	} else if err != nil {
		c.Failures = append(c.Failures, NewFailure(spec, err))
	}
	return err == nil
}

func atRate(specs []result.Spec, rate float64) []result.Spec {
	specs = slices.Clone(specs)
	for i := range specs {
		specs[i].Rate = rate
		if length := specs[i].Duration; length > 0 {
			specs[i].Rate = max(rate, math.Ceil(100/float64(length))/100) // time for one operation
		}
	}
	return specs
}

// sustainableRate returns a rate, of two significant digits, that leaves even the slowest
// collector of these closed loops time to catch up after a pause. It goes by each one's median.
func sustainableRate(closed []*result.Result) float64 {
	rate := float64(maxRate)
	byCollector := map[string][]*result.Result{}
	for _, r := range closed {
		byCollector[result.Digest(r.Spec)] = append(byCollector[result.Digest(r.Spec)], r)
	}
	for _, runs := range byCollector {
		slices.SortFunc(runs, func(a, b *result.Result) int { return cmp.Compare(a.Throughput, b.Throughput) })
		r := runs[(len(runs)-1)/2]
		busy := float64(min(r.Mutators, r.Machine.Cores))
		rate = min(rate, openLoad*busy/(busy/r.Throughput+timingAllowance.Seconds()))
	}
	if rate < 10 {
		return max(math.Floor(rate*100)/100, minRate)
	}
	unit := math.Pow10(int(math.Log10(rate)) - 1)
	return math.Floor(rate/unit) * unit
}

// Runner does one run, with the results and errors of [Catalog.Run].
type Runner func(context.Context, result.Spec) (*result.Result, error)
