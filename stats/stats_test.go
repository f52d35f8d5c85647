package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 0.0005) {
		t.Errorf("%s is %.5f, want %.3f", what, got, want)
	}
}

func TestMeanHasStudentsInterval(t *testing.T) {
	mean, _ := Mean([]float64{1, 2, 3, 4, 5})
	const margin = 2.7764 / math.Sqrt2 // t for 4 degrees of freedom, times the standard error
	near(t, "the low end", mean.Interval.Low, 3-margin)
	near(t, "the high end", mean.Interval.High, 3+margin)
}

func TestWhatSamplesCannotGiveIsAbsent(t *testing.T) {
	if mean, ok := Mean([]float64{7}); !ok || mean.Value != 7 || mean.Interval != nil {
		t.Errorf("one repeat gives %+v", mean)
	}
	if _, ok := Mean(nil); ok {
		t.Error("no repeats have a mean")
	}
	for _, none := range [][]float64{nil, {0, 0}} {
		_, above := RatioOf(none, []float64{1, 2})
		_, below := RatioOf([]float64{1, 2}, none)
		if above || below {
			t.Errorf("%v is part of a ratio", none)
		}
	}
	single, _ := RatioOf([]float64{8}, []float64{1, 1})
	repeated, _ := RatioOf([]float64{1, 3}, []float64{1, 1})
	mean, _ := GeometricMean([]Ratio{single, repeated})
	near(t, "the geometric mean", mean.Value, 4)
	if mean.Interval != nil {
		t.Errorf("a single repeat gives the interval %v", mean.Interval)
	}
}

func TestVerdicts(t *testing.T) {
	base := []float64{10, 11, 9}
	for want, repeats := range map[Verdict][]float64{
		Lower: {5, 5.5, 4.5}, Higher: {20, 21, 19}, NoClearDifference: {9, 12, 13}, TooFewRepeats: {100},
	} {
		if ratio, _ := RatioOf(repeats, base); ratio.Verdict() != want {
			t.Errorf("%v against %v: %s, want %s", repeats, base, ratio.Verdict(), want)
		}
	}
	if same, _ := RatioOf([]float64{2, 2}, []float64{2, 2}); same.Verdict() != NoClearDifference {
		t.Errorf("equal repeats: %s", same.Verdict())
	}
}

func TestIntervalsHoldTheTruthNineteenTimesInTwenty(t *testing.T) {
	const trials = 3000
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(mean, noise float64) []float64 {
		repeats := make([]float64, 5)
		for i := range repeats {
			repeats[i] = mean * (1 + noise*random.NormFloat64())
		}
		return repeats
	}
	held := map[string]float64{}
	for range trials {
		mean, _ := Mean(draw(3, 0.1))
		half, _ := RatioOf(draw(1e-5, 0.2), draw(2e-5, 0.05))
		eight, _ := RatioOf(draw(8e9, 0.1), draw(1e9, 0.1))
		two, _ := GeometricMean([]Ratio{half, eight})
		for name, holds := range map[string]bool{
			"mean": mean.Interval.Contains(3), "ratio": half.Interval.Contains(0.5), "geometric mean": two.Interval.Contains(2),
		} {
			if holds {
				held[name] += 1.0 / trials
			}
		}
	}
	for _, name := range []string{"mean", "ratio", "geometric mean"} {
		if math.Abs(held[name]-confidence) > 0.015 {
			t.Errorf("the interval of a %s held the truth in %.1f%% of trials", name, 100*held[name])
		}
	}
}

func TestLowerBoundOverhead(t *testing.T) {
	overheads, _ := LowerBoundOverheads([]Cost{{108.33, 4.46}, {108.12, 2.75}, {218.72, 0.03}})
	for i, want := range []float64{1.043, 1.041, 2.106} {
		near(t, "the overhead", overheads[i], want)
	}
	if _, ok := LowerBoundOverheads([]Cost{{2, 1}, {1, 1}}); ok {
		t.Error("a run that was one pause is taken as the ideal")
	}
}
