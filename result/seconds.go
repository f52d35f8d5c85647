package result

import (
	"math"
	"time"
)

// within is false for NaN.
func within[T ~float64](value, low, high T) bool { return low <= value && value <= high }

// Seconds is a time as result files hold it.
type Seconds float64

// SecondsOf converts a duration.
func SecondsOf(d time.Duration) Seconds { return Seconds(float64(d) / float64(time.Second)) }

// Duration rounds s to a nanosecond.
func (s Seconds) Duration() time.Duration {
	return time.Duration(math.Round(float64(s) * float64(time.Second)))
}

// Moment returns the time on a run's own clock that is s into the timed part.
func (s Seconds) Moment() time.Time { return time.Time{}.Add(s.Duration()) }

// Elapsed returns how far into the timed part a time on a run's own clock is.
func Elapsed(moment time.Time) Seconds { return SecondsOf(moment.Sub(time.Time{})) }
