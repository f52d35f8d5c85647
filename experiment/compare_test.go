package experiment_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/gclab/experiment"
	"example.com/gclab/mutator"
	"example.com/gclab/result"
)

// compare carries out a plan for the collectors a and b, with made-up runs
// that outcome may change or fail. It also returns the order of the runs.
func compare(t *testing.T, rate float64, outcome func(r *result.Result) error) (*result.Comparison, string) {
	t.Helper()
	plan := experiment.Plan{Specs: []result.Spec{spec("a", "w", 1, 9, 1), spec("b", "w", 1, 9, 1)}, Repeat: 2}
	plan.Specs[0].Rate, plan.Specs[1].Rate = rate, rate
	var order []string
	c := experiment.Compare(t.Context(), plan, func(_ context.Context, s result.Spec) (*result.Result, error) {
		order = append(order, fmt.Sprint(s.Collector, s.Rate))
		r := &result.Result{
			Spec: s, Checksum: "01", MutatorOperations: []uint64{9}, Machine: result.Machine{Cores: 2},
			Throughput: map[string]float64{"a": 9000, "b": 2500}[s.Collector],
		}
		err := outcome(r)
		if err != nil && !r.Partial {
			r = nil
		}
		return r, err
	})
	if len(c.Failures) == 0 && !c.Partial && len(order) != plan.Runs() {
		t.Errorf("%d runs, but the plan counts %d", len(order), plan.Runs())
	}
	return c, strings.Join(order, " ")
}

func succeed(*result.Result) error { return nil }

func TestCollectorsTakeTurnsAtHalfTheSlowestPace(t *testing.T) {
	c, order := compare(t, 0, succeed)
	if want := "a0 b0 b0 a0 a1200 b1200 b1200 a1200"; order != want || c.Err() != nil {
		t.Errorf("ran %s, want %s; error %v", order, want, c.Err())
	}
	if _, order := compare(t, 70, succeed); order != "a70 b70 b70 a70" {
		t.Errorf("with a rate given, ran %s", order)
	}
}

func TestFailuresLeaveTheRest(t *testing.T) {
	full, broken := &mutator.OutOfMemoryError{}, &result.Failure{Kind: result.Corruption}
	for _, test := range []struct {
		failures map[string]error
		order    string
		kind     result.FailureKind
	}{
		{map[string]error{"b": full}, "a0 b0 a0 a4400 a4400", result.OtherFailure},
		{map[string]error{"a": full, "b": full}, "a0 b0", result.OutOfMemory},
		{map[string]error{"a": full, "b": errors.New("killed")}, "a0 b0", result.OtherFailure},
		{map[string]error{"a": broken}, "a0 b0 b0 b1200 b1200", result.Corruption},
	} {
		c, order := compare(t, 0, func(r *result.Result) error { return test.failures[r.Collector] })
		if err := c.Err(); order != test.order || err == nil || experiment.KindOf(err) != test.kind {
			t.Errorf("%+v: ran %s, with %s error %v", test, order, experiment.KindOf(err), err)
		}
	}
}

func TestAnInterruptKeepsWhatWasMeasured(t *testing.T) {
	c, order := compare(t, 0, func(r *result.Result) error {
		if r.Partial = r.Collector == "b"; r.Partial {
			return experiment.ErrInterrupted
		}
		return nil
	})
	if order != "a0 b0" || !c.Partial || len(c.Runs) != 2 || c.Err() != nil {
		t.Errorf("ran %s, giving %+v", order, c)
	}
}

func TestOnlyEqualWorkMustGiveEqualChecksums(t *testing.T) {
	for _, sameOps := range []bool{true, false} {
		c, _ := compare(t, 0, func(r *result.Result) error {
			r.Checksum, r.MutatorOperations = r.Collector, []uint64{4, 5}
			if r.Collector == "b" && !sameOps {
				r.MutatorOperations = []uint64{5, 4}
			}
			return nil
		})
		if err := c.Err(); (experiment.KindOf(err) == result.Corruption) != sameOps {
			t.Errorf("same operations: %v; error: %v", sameOps, err)
		}
	}
}
