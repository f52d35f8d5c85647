package experiment

import (
	"testing"
	"time"

	"example.com/gclab/metrics"
)

func TestAnEventCountsIfItEndsInTheTimedPart(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	for _, test := range []struct {
		from, to time.Time
		// length and wait are what is left of an event from 10 to 14 s, whose wait ends at 13 s.
		length, wait time.Duration
	}{
		{at(5), at(20), 4, 3}, {at(5), time.Time{}, 4, 3}, {at(12), at(14), 2, 1},
		{time.Time{}, time.Time{}, 0, 0}, {at(14), at(20), 0, 0}, {at(5), at(13), 0, 0},
	} {
		e, inside := clip(metrics.Event{Start: at(10), Duration: 4 * time.Second, SafepointWait: 3 * time.Second}, test.from, test.to)
		if inside != (test.length > 0) || inside && (e.Duration/time.Second != test.length || e.SafepointWait/time.Second != test.wait) {
			t.Errorf("%+v: got %+v, %v", test, e, inside)
		}
	}
}
