package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/gclab/stats"
)

func TestPairsCancelADriftThatBothSidesShare(t *testing.T) {
	fast, slow := []float64{110, 220, 55, 331}, []float64{100, 200, 50, 300}
	paired, _ := stats.PairedRatio(fast, slow, false)
	apart, _ := stats.RatioOf(fast, slow)
	if paired.Verdict() != stats.Higher || !paired.Interval.Contains(1.1) || apart.Verdict() != stats.NoClearDifference {
		t.Errorf("in pairs %+v, apart %+v", paired.Interval, apart.Interval)
	}
	if _, ok := stats.PairedRatio([]float64{1, 0}, []float64{1, 1}, false); ok {
		t.Error("a repeat of zero gave a ratio")
	}
}

// The spreads run from those that settle at once to those that never do. The dip is in between.
func TestTheIntervalKeepsIts95PercentUnderTheStoppingRule(t *testing.T) {
	const trials, mostRounds, truth, precision = 2000, 30, 1.2, 0.05
	random := rand.New(rand.NewPCG(1, 2))
	noises := map[string]func() float64{"normal": random.NormFloat64, "slowed now and then": func() float64 { return 1 - random.ExpFloat64() }}
	for _, name := range []string{"normal", "slowed now and then"} {
		for _, spread := range []float64{0.01, 0.06, 0.08, 0.15} {
			held := 0
			for range trials {
				var a, b []float64
				for len(a) == 0 || len(a) < mostRounds && !stats.Settled([][]float64{a, b}, precision) {
					drift := 1 + random.Float64()
					a, b = append(a, drift*math.Exp(spread*noises[name]())), append(b, truth*drift*math.Exp(spread*noises[name]()))
				}
				ratio, _ := stats.PairedRatio(b, a, true)
				if len(a) < mostRounds && ratio.Interval.High > ratio.Value*(1+precision) {
					t.Fatalf("it stopped at %+v", ratio.Interval)
				}
				if ratio.Interval.Contains(truth) {
					held++
				}
			}
			// That is two standard errors of the simulation below 95%.
			if share := float64(held) / trials; share < 0.94 {
				t.Errorf("%s, spread %v: %.1f%% of the intervals held the truth", name, spread, 100*share)
			}
		}
	}
}
