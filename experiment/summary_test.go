package experiment

import (
	"math"
	"slices"
	"testing"
	"time"

	"example.com/gclab/metrics"
)

func TestPercentilesAreNearestRanks(t *testing.T) {
	// With 1 to n ms as the samples, a percentile's value is its rank.
	for n, want := range map[int][3]Seconds{1: {1, 1, 1}, 11: {6, 11, 11}, 140: {70, 139, 140}, 1000: {500, 990, 999}} {
		var samples []time.Duration
		h := NewHistogram()
		for i := n; i > 0; i-- {
			samples = append(samples, time.Duration(i)*time.Millisecond)
			_ = h.RecordValue(int64(i) * 1e6)
		}
		for tolerance, s := range map[float64]Summary{1e-12: Summarise(samples), 1e-3: h.Summary()} {
			got := []Seconds{s.P50, s.P99, s.P999, s.Max, s.Total}
			for i, ms := range append(want[:], Seconds(n), Seconds(n*(n+1)/2)) {
				if math.Abs(float64(got[i]*1000/ms)-1) > tolerance {
					t.Errorf("%d samples, to within %v: %+v", n, tolerance, s)
				}
			}
		}
	}
}

func TestAPoolKeepsSamplesAndKindsApart(t *testing.T) {
	result := func(pauses int, length time.Duration) *Result {
		h := NewHistogram()
		_ = h.RecordValues(int64(length), int64(pauses))
		events := slices.Repeat(Events{{Kind: metrics.Pause, Seconds: SecondsOf(length)}}, pauses)
		events = append(events, Event{Kind: metrics.Concurrent, Seconds: 5}, Event{Kind: metrics.Stall, Seconds: 2})
		return &Result{Seconds: 10, Events: events, Latency: NewLatency(h)}
	}
	cut := result(1, time.Hour)
	cut.Partial = true
	p := NewPool([]*Result{result(1000, 30*time.Microsecond), cut, result(1, time.Second)})
	if want := (Summary{Count: 1001, Total: 1.03, P50: 30e-6, P99: 30e-6, P999: 30e-6, Max: 1}); p.Pauses != want {
		t.Errorf("pauses are %+v, want %+v", p.Pauses, want)
	}
	if p.Stalls.Total != 4 || p.Seconds != 20 || p.Latency.Count != 1001 || p.Latency.P99 > 31e-6 || p.CollectorCPU != nil {
		t.Errorf("stalls %+v, latency %+v, CPU %v in %v s", p.Stalls, p.Latency, p.CollectorCPU, p.Seconds)
	}
	if alone := NewPool([]*Result{cut}); alone.Pauses.Max != 3600 {
		t.Errorf("a partial run alone gives %+v", alone.Pauses)
	}
}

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
