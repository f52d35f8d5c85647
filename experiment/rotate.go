package experiment

import (
	"context"
	"slices"
)

// Rotate runs the plan's collectors in turn until ctx ends or all have failed.
// It is [Compare] without an end: the open loop's rate is chosen once, after
// the first closed loops, and only the last plan.Repeat runs of a collector in a
// loop are kept, collector by collector. After each run, show is given a comparison that it may keep.
func Rotate(ctx context.Context, plan Plan, run Runner, show func(*Comparison)) *Comparison {
	c := &Comparison{Format: Format, Runs: []*Result{}}
	turn := func(spec Spec) (survived bool) {
		survived = c.attempt(ctx, spec, run, Round{})
		alike := func(r *Result) bool { return r.Collector == spec.Collector && r.Rate == spec.Rate }
		if survived && len(slices.DeleteFunc(slices.Clone(c.Runs), func(r *Result) bool { return !alike(r) })) > plan.Repeat {
			oldest := slices.IndexFunc(c.Runs, alike)
			c.Runs = slices.Delete(c.Runs, oldest, oldest+1)
		}
		// Reports show collectors in the order of their first runs, which dropping the oldest would change.
		place := func(r *Result) int {
			return slices.IndexFunc(plan.Specs, func(s Spec) bool { return s.Collector == r.Collector })
		}
		slices.SortStableFunc(c.Runs, func(a, b *Result) int { return place(a) - place(b) })
		show(&Comparison{Format: Format, Runs: slices.Clone(c.Runs), Failures: slices.Clone(c.Failures)})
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
			failed := func(s Spec) bool { return s.Collector == spec.Collector }
			next = len(slices.DeleteFunc(slices.Clone(queue[:next]), failed))
			queue = slices.DeleteFunc(queue, failed)
		}
	}
	return c
}
