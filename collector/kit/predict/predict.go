// Package predict estimates costs and rates from their recent history.
//
// Invariant: an upper estimate is never below the mean. A [Sequence] is a plain
// value, so a copy is a snapshot, and its owner does any locking.
package predict

import "math"

const (
	// weight is the share that the newest sample has.
	weight = 0.3
	// settled is the number of samples after which the deviation is trusted.
	settled = 5
)

// Sequence keeps a decaying mean and variance. The zero Sequence has no samples.
type Sequence struct {
	mean, variance float64
	samples        int
}

// Seeded returns a sequence that starts from a guess, which its first sample replaces.
func Seeded(guess float64) Sequence { return Sequence{mean: guess} }

// Add takes a new sample.
func (s *Sequence) Add(sample float64) {
	if s.samples++; s.samples == 1 {
		s.mean = sample
		return
	}
	s.mean += weight * (sample - s.mean)
	s.variance += weight * ((sample-s.mean)*(sample-s.mean) - s.variance)
}

// Samples returns how many samples were added.
func (s *Sequence) Samples() int { return s.samples }

// Mean returns the decaying mean.
func (s *Sequence) Mean() float64 { return s.mean }

// Deviation returns the decaying standard deviation.
func (s *Sequence) Deviation() float64 { return math.Sqrt(s.variance) }

// Upper returns the mean plus the given number of deviations. While there are
// few samples the deviation is taken to be large, so early predictions are cautious.
func (s *Sequence) Upper(deviations float64) float64 {
	doubt := s.mean * float64(settled-s.samples) / 2
	return s.mean + deviations*max(s.Deviation(), doubt)
}
