package experiment

import (
	"context"
	"slices"

	"example.com/gclab/result"
)

// Rotate runs the plan's collectors in turn until ctx ends or all have failed.
// It is [Compare] without an end: the open loop's rate is chosen once, after
// the first closed loops, and only the last plan.Repeat runs of a collector in a
// loop are kept, collector by collector. After each run, show is given a comparison that it may keep.
func Rotate(ctx context.Context, plan Plan, run Runner, show func(*result.Comparison)) *result.Comparison {
	c := &result.Comparison{Format: result.Format, Runs: []*result.Result{}}
	turn := func(spec result.Spec) (survived bool) {
		survived = attempt(ctx, c, spec, run, result.Round{})
		alike := func(r *result.Result) bool { return r.Collector == spec.Collector && r.Rate == spec.Rate }
		if survived && len(slices.DeleteFunc(slices.Clone(c.Runs), func(r *result.Result) bool { return !alike(r) })) > plan.Repeat {
			oldest := slices.IndexFunc(c.Runs, alike)
			c.Runs = slices.Delete(c.Runs, oldest, oldest+1)
		}
		// Reports show collectors in the order of their first runs, which dropping the oldest would change.
		place := func(r *result.Result) int {
			return slices.IndexFunc(plan.Specs, func(s result.Spec) bool { return s.Collector == r.Collector })
		}
		slices.SortStableFunc(c.Runs, func(a, b *result.Result) int { return place(a) - place(b) })
		show(&result.Comparison{Format: result.Format, Runs: slices.Clone(c.Runs), Failures: slices.Clone(c.Failures)})
		return survived
	}
	queue, rateChosen := slices.Clone(plan.Specs), !plan.choosesRate()
	for next := 0; len(queue) > 0 && !c.Partial; {
		if next >= len(queue) && !rateChosen {
			queue, rateChosen = append(queue, atRate(queue, sustainableRate(c.Runs))...), true
		}
		if next >= len(queue) {
			next = 0
		}
		if spec := queue[next]; turn(spec) {
			next++
		} else {
			failed := func(s result.Spec) bool { return s.Collector == spec.Collector }
			next = len(slices.DeleteFunc(slices.Clone(queue[:next]), failed))
			queue = slices.DeleteFunc(queue, failed)
		}
	}
	return c
}
