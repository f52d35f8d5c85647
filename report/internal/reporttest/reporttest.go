// Package reporttest makes up runs for the tests of reports, and reads what is written of them.
package reporttest

import (
	"slices"
	"strings"
	"testing"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// Events returns n events of one kind and length.
func Events(kind metrics.Kind, n int, length result.Seconds) result.Events {
	return slices.Repeat(result.Events{{Kind: kind, Name: "A " + string(kind), Duration: length.Duration()}}, n)
}

// Closed returns a run of a million operations.
func Closed(collector string, seconds result.Seconds, lists ...result.Events) *result.Result {
	return &result.Result{
		Spec: result.Spec{Collector: collector, Workload: "lru", Settings: result.Settings{
			Size: 10, Ops: 1e6, Mutators: 1, Heap: 64 * heap.MiB, HugePages: true, PreTouch: true,
		}},
		Checksum: "abc", Seconds: seconds, Operations: 1e6, Throughput: 1e6 / float64(seconds), Events: slices.Concat(lists...),
	}
}

// Open makes r a run at 100,000 operations a second, all of one latency.
func Open(r *result.Result, nanoseconds int64) *result.Result {
	h := result.NewHistogram()
	_ = h.RecordValues(nanoseconds, 1e6)
	r.Rate, r.Latency = 1e5, result.NewLatency(h)
	return r
}

// Expect looks for each phrase, or for its absence if it begins with "!". Any run of spaces and line ends counts as one space.
func Expect(t *testing.T, text string, phrases ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		if sought, unwanted := strings.CutPrefix(phrase, "!"); strings.Contains(flat, sought) == unwanted {
			t.Errorf("expected %q in:\n%s", phrase, text)
		}
	}
}

// Rendered returns what a renderer makes of some runs.
func Rendered(t *testing.T, render func(*result.Comparison) ([]byte, error), runs ...*result.Result) []byte {
	t.Helper()
	text, err := render(&result.Comparison{Runs: runs})
	if err != nil {
		t.Fatal(err)
	}
	return text
}
