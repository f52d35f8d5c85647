package experiment_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"example.com/gclab/experiment"
	"example.com/gclab/result"
)

func TestWithNoRepeatAComparisonEndsWhenItIsClearOrItsTimeIsUp(t *testing.T) {
	for name, test := range map[string]struct {
		spread                  float64
		length                  time.Duration
		leastClosed, mostClosed int
		open                    int
	}{
		"steady": {0.005, time.Second / 2, 6, 6, 3},
		"noisy":  {0.3, time.Second / 2, 10, 30, 3},
		"long":   {0.005, time.Minute, 2, 2, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			const ops = 1000
			random, began := rand.New(rand.NewPCG(1, 1)), time.Now()
			plan := experiment.Plan{Specs: []result.Spec{spec("a", "w", 1, ops, 1), spec("b", "w", 1, ops, 1)}}
			c := experiment.Compare(t.Context(), plan, func(_ context.Context, s result.Spec) (*result.Result, error) {
				seconds := result.Seconds(test.length.Seconds() * math.Exp(test.spread*random.NormFloat64()))
				if s.Rate > 0 {
					seconds = s.Planned()
				}
				time.Sleep(seconds.Duration() + 100*time.Millisecond)
				return &result.Result{Spec: s, Seconds: seconds, Throughput: ops / float64(seconds), Machine: result.Machine{Cores: 1}}, nil
			})
			rounds := map[bool]int{}
			for _, r := range c.Runs {
				rounds[r.Round.Sequential] = r.Round.Number
			}
			if closed := rounds[true]; closed < test.leastClosed || closed > test.mostClosed || rounds[false] != test.open {
				t.Errorf("%s: %d closed rounds and %d open ones", name, closed, rounds[false])
			}
			if took := time.Since(began); took > experiment.TimeBudget && test.open > 1 {
				t.Errorf("%s: it took %v", name, took)
			}
		})
	}
}
