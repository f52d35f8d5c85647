package report_test

import (
	"regexp"
	"testing"

	"example.com/gclab/report"
	"example.com/gclab/report/internal/reporttest"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/report/terminal"
	"example.com/gclab/result"
)

func compared(runs ...*result.Result) string {
	return terminal.Comparison(&result.Comparison{Runs: runs})
}

func TestAComparisonPoolsRepeatsAndStatesTheTradeOff(t *testing.T) {
	long, short := reporttest.Events(metrics.Pause, 6, 0.025), reporttest.Events(metrics.Pause, 500, 30e-6)
	marking := reporttest.Events(metrics.Concurrent, 1, 0.5)
	text := compared(
		reporttest.Closed("g1", 1, long), reporttest.Closed("zgc", 2, short, marking), reporttest.Closed("g1", 1, long), reporttest.Closed("zgc", 2, short, marking),
		reporttest.Open(reporttest.Closed("g1", 10, long), 24e6), reporttest.Open(reporttest.Closed("zgc", 10, short), 1500),
	)
	reporttest.Expect(t, text,
		"lru, size 10, 1,000,000 ops, 1 mutator, seed 0, 64MiB heap",
		"Closed loop 2 runs, 2 s 2 runs, 4 s Throughput, ops/s 1,000,000 500,000",
		"Pauses 12 1,000 p50 25 ms 30 µs p99 *25 ms 30 µs max 25 ms 30 µs total 300 ms (15%) 30 ms (0.75%)",
		"Stalls 0 0", "Too few samples", "!Collector CPU", "Latency p50 24 ms 1.5 µs",
		"g1 did 2 times as many operations a second as zgc (95% interval 2–2).",
		"The longest pause was 30 µs under zgc and 25 ms under g1.",
		"At 100,000 operations a second, p99.9 latency was 1.5 µs under zgc and 24 ms under g1.",
		"All 6 runs gave the checksum abc.",
	)
	axis := regexp.MustCompile(`(?m)^ 50 µs +█+ 1,000\n100 µs\n(.+\n){6} 20 ms\n 50 ms  █+ 12$`)
	if !axis.MatchString(text) {
		t.Errorf("the histograms are not on one log axis:\n%s", text)
	}
}

func TestTinyPausesDoNotHideStalls(t *testing.T) {
	overloaded := []result.Events{reporttest.Events(metrics.Pause, 30, 20e-6), reporttest.Events(metrics.Stall, 40, 0.2)}
	reporttest.Expect(t, compared(
		reporttest.Closed("g1", 1, reporttest.Events(metrics.Pause, 5, 0.02)), reporttest.Closed("zgc", 9, overloaded...),
		reporttest.Open(reporttest.Closed("g1", 10), 2e7), reporttest.Open(reporttest.Closed("zgc", 15, overloaded...), 5e9),
	),
		"Stalls 0 40 max - 200 ms total - 8 s", "zgc stalls", "66,700 (fell behind)",
		"but zgc also stalled mutators for 16 s in all and up to 200 ms at a time",
		"5 s under zgc (did not keep up, stalled 40 times)", "that may be noise",
	)
}

func TestOnlyTheWorstStallsGetFigures(t *testing.T) {
	reporttest.Expect(t, compared(reporttest.Closed("a", 1, reporttest.Events(metrics.Stall, 2, 0.1)), reporttest.Closed("b", 9, reporttest.Events(metrics.Stall, 40, 0.2))),
		"but b also stalled mutators for 8 s", "time lost. a stalled them for less.")
}

func TestCaseNamesOptionsAndRate(t *testing.T) {
	spec := result.Spec{Collector: "g1", Workload: "lru"}
	spec.Heap, spec.Rate, spec.Options = 48*heap.MiB, 5000, map[string]string{"g1.pause-goal": "5ms"}
	if got, want := report.Case(spec), "g1, pause-goal=5ms, lru, 48MiB, 5,000 ops/s"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOverlappingRunsShowNoDifference(t *testing.T) {
	reporttest.Expect(t, compared(reporttest.Closed("a", 1), reporttest.Closed("b", 1.4), reporttest.Closed("a", 1.5), reporttest.Closed("b", 2)),
		"no clear difference", "!times as many", "Nothing paused", "!atency")
}

func TestOnlyRepeatsArePooled(t *testing.T) {
	tuned, large, elsewhere := reporttest.Closed("g1", 1), reporttest.Closed("g1", 1), reporttest.Closed("g1", 1)
	tuned.Options = map[string]string{"g1.pause-goal": "5ms"}
	large.Heap = heap.GiB
	elsewhere.Machine = result.Machine{Cores: 64, CPU: "Big Iron"}
	reporttest.Expect(t, compared(reporttest.Closed("g1", 1), tuned, large, elsewhere), "!2 runs", "pause-goal=5ms", "1GiB heap", "64 cores of Big Iron")

	other := reporttest.Closed("zgc", 2)
	other.Workload, other.Checksum = "trees", "def"
	reporttest.Expect(t, compared(reporttest.Closed("g1", 1), other), "did different work", "!times as many", "No checksum could be checked")
}

func TestTroubleIsStated(t *testing.T) {
	wrong, cut := reporttest.Closed("zgc", 1), reporttest.Closed("cms", 1)
	wrong.Checksum, cut.Checksum, cut.Partial = "bad", "", true
	reporttest.Expect(t, terminal.Comparison(&result.Comparison{
		Partial: true, Runs: []*result.Result{reporttest.Closed("g1", 1), wrong, cut}, Failures: []*result.Failure{{Collector: "serial"}},
	}), "DISAGREE", "Partial:", "1 partial run", "Runs under serial failed")
	reporttest.Expect(t, terminal.Run(&result.Result{Partial: true}), "before anything was measured")
}

func TestTheHighestRateWithinALimit(t *testing.T) {
	at := func(collector string, rate float64, nanoseconds int64) *result.Result {
		r := reporttest.Open(reporttest.Closed(collector, 1), nanoseconds)
		r.Rate = rate
		return r
	}
	reporttest.Expect(t, terminal.Comparison(&result.Comparison{
		Runs:         []*result.Result{at("a", 100, 1e3), at("a", 200, 1e3), at("b", 100, 1e3), at("b", 200, 1e9)},
		LatencyLimit: result.LatencyLimit{Percentile: 99, Most: 1e6},
	}), "within 1 ms was at least 200 ops/s under a and 100 ops/s under b.")
}

func TestAnOptionIsHeadedAlikeUnderEveryCollector(t *testing.T) {
	g1, variant := reporttest.Closed("g1", 1), reporttest.Closed("greedy", 1)
	g1.Options = map[string]string{"g1.pause-goal": "5ms"}
	variant.Options = g1.Options
	reporttest.Expect(t, compared(g1, variant), "pause-goal=5ms pause-goal=5ms", "!g1.")
}
