// Package stats says how sure a measurement is: 95% intervals across repeats,
// for a mean and for ratios, and the lower-bound overhead of collectors.
//
// Every function is pure. Repeats are taken as independent, and their means as
// roughly normal. What the samples cannot give is reported as absent: no result
// is NaN or infinite, and one repeat has no interval.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// confidence is the share of intervals that hold the true value.
const confidence = 0.95

// Estimate is a measured value and how far to trust it.
type Estimate struct {
	Value float64 `json:"value"`
	// Interval is nil where the spread is unknown, as with a single repeat.
	Interval *Interval `json:"interval,omitempty"`
}

// Interval is a confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Contains reports whether value is in the interval, ends included.
func (i Interval) Contains(value float64) bool { return i.Low <= value && value <= i.High }

// Mean returns the mean of some repeats with Student's interval, or false if there are none.
func Mean(repeats []float64) (Estimate, bool) {
	if len(repeats) == 0 {
		return Estimate{}, false
	}
	mean := Estimate{Value: stat.Mean(repeats, nil)}
	if len(repeats) > 1 {
		margin := uncertaintyOf(repeats).margin()
		mean.Interval = &Interval{mean.Value - margin, mean.Value + margin}
	}
	return mean, true
}

// uncertainty is the variance of an estimate, in a form that adds up over independent parts.
type uncertainty struct {
	variance float64
	// doubt is the sum of each part's variance² ÷ degrees of freedom. By Welch and
	// Satterthwaite, the whole has variance² ÷ doubt degrees of freedom.
	doubt float64
}

// uncertaintyOf describes the mean of two or more repeats.
func uncertaintyOf(repeats []float64) uncertainty {
	n := float64(len(repeats))
	variance := stat.Variance(repeats, nil) / n
	return uncertainty{variance, variance * variance / (n - 1)}
}

func (u uncertainty) plus(v uncertainty) uncertainty {
	return uncertainty{u.variance + v.variance, u.doubt + v.doubt}
}

// over describes the estimate divided by a constant.
func (u uncertainty) over(divisor float64) uncertainty {
	square := divisor * divisor
	return uncertainty{u.variance / square, u.doubt / (square * square)}
}

// margin is half the width of the interval.
func (u uncertainty) margin() float64 { return u.marginAt(confidence) }

func (u uncertainty) marginAt(confidence float64) float64 {
	if u.doubt == 0 {
		return 0
	}
	student := distuv.StudentsT{Sigma: math.Sqrt(u.variance), Nu: u.variance * u.variance / u.doubt}
	return student.Quantile((1 + confidence) / 2)
}
