package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A rule that stops once the interval is narrow tends to stop when the spread has come out
// too small by chance: Student's 95% interval then holds the truth in as few as 90% of cases.
// Beginning with more rounds, and asking Student for more, brings that back above 95%.
const (
	leastSequentialRounds = 6
	sequentialConfidence  = 0.975
)

// PairedRatio divides repeats that were measured in pairs, so that whatever slowed both
// of a pair cancels. It is the geometric mean of the pairs' ratios, and returns false unless every
// repeat is above zero. Sequential says that [Settled] decided how many there were.
func PairedRatio(numerator, denominator []float64, sequential bool) (Ratio, bool) {
	if len(numerator) == 0 || len(numerator) != len(denominator) {
		return Ratio{}, false
	}
	logarithms := make([]float64, len(numerator))
	for i := range logarithms {
		if measured := numerator[i] > 0 && denominator[i] > 0; !measured {
			return Ratio{}, false
		}
		logarithms[i] = math.Log(numerator[i] / denominator[i])
	}
	value := math.Exp(stat.Mean(logarithms, nil))
	if len(logarithms) == 1 {
		return Ratio{Estimate: Estimate{Value: value}}, true
	}
	u := uncertaintyOf(logarithms)
	if sequential && u.variance > 0 {
		u = u.over(u.margin() / u.marginAt(sequentialConfidence))
	}
	return newRatio(value, u), true
}

// Settled reports whether there have been enough rounds to know each side's ratio to the
// first within a share, such as 0.05. Of a single side, it asks that about its mean.
func Settled(sides [][]float64, precision float64) bool {
	base, others := sides[0], sides[1:]
	if len(others) == 0 {
		base, others = slices.Repeat([]float64{1}, len(base)), sides
	}
	return len(base) >= leastSequentialRounds && !slices.ContainsFunc(others, func(side []float64) bool {
		ratio, ok := PairedRatio(side, base, true)
		return ok && ratio.Interval.High > ratio.Value*(1+precision)
	})
}
