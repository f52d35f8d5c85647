package result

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
	measured := func(pauses int, length time.Duration) *Result {
		h := NewHistogram()
		_ = h.RecordValues(int64(length), int64(pauses))
		events := slices.Repeat(Events{{Kind: metrics.Pause, Duration: length}}, pauses)
		events = append(events, metrics.Event{Kind: metrics.Concurrent, Duration: 5 * time.Second}, metrics.Event{Kind: metrics.Stall, Duration: 2 * time.Second})
		return &Result{Seconds: 10, Events: events, Latency: NewLatency(h)}
	}
	cut := measured(1, time.Hour)
	cut.Partial = true
	p := NewPool([]*Result{measured(1000, 30*time.Microsecond), cut, measured(1, time.Second)})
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
