package experiment_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/gclab/experiment"
	"example.com/gclab/result"
)

func TestRotationTakesTurnsAtOneRateAndKeepsOnlyTheLatest(t *testing.T) {
	var turns []string
	run := func(_ context.Context, s result.Spec) (*result.Result, error) {
		turns = append(turns, fmt.Sprint(s.Collector, s.Rate))
		switch len(turns) {
		case 5:
			return nil, errors.New("broken")
		case 10_000:
			return nil, experiment.ErrInterrupted
		}
		return &result.Result{Spec: s, Operations: uint64(len(turns)), Throughput: float64(101 * len(turns)), Machine: result.Machine{Cores: 1}}, nil
	}
	plan := experiment.Plan{Specs: []result.Spec{spec("a", "lru", 1, 1, 1), spec("b", "lru", 1, 1, 1), spec("c", "lru", 1, 1, 1)}, Repeat: 2}
	var most int
	last := experiment.Rotate(t.Context(), plan, run, func(c *result.Comparison) { most = max(most, len(c.Runs)) })
	if got := strings.Join(turns[:11], " "); got != "a0 b0 c0 a50 b50 c50 a0 c0 a50 c50 a0" {
		t.Errorf("the turns were %s", got)
	}
	if most != 9 || !last.Partial || len(last.Failures) != 1 || last.Runs[0].Collector != "a" || last.Runs[len(last.Runs)-1].Collector != "c" ||
		slices.ContainsFunc(last.Runs, func(r *result.Result) bool { return r.Collector != "b" && r.Operations < 10_000-8 }) {
		t.Errorf("it kept up to %d runs, and ended with %+v", most, last)
	}
}
