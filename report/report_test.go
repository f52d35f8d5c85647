package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

func events(kind metrics.Kind, n int, length result.Seconds) result.Events {
	return slices.Repeat(result.Events{{Kind: kind, Name: "A " + string(kind), Duration: length.Duration()}}, n)
}

// closed returns a run of a million operations.
func closed(collector string, seconds result.Seconds, lists ...result.Events) *result.Result {
	return &result.Result{
		Spec: result.Spec{Collector: collector, Workload: "lru", Settings: result.Settings{
			Size: 10, Ops: 1e6, Mutators: 1, Heap: 64 * heap.MiB, HugePages: true, PreTouch: true,
		}},
		Checksum: "abc", Seconds: seconds, Operations: 1e6, Throughput: 1e6 / float64(seconds), Events: slices.Concat(lists...),
	}
}

// open makes r a run at 100,000 operations a second, all of one latency.
func open(r *result.Result, nanoseconds int64) *result.Result {
	h := result.NewHistogram()
	_ = h.RecordValues(nanoseconds, 1e6)
	r.Rate, r.Latency = 1e5, result.NewLatency(h)
	return r
}

func compared(runs ...*result.Result) string {
	return Comparison(&result.Comparison{Runs: runs})
}

// expect looks for each phrase, or for its absence if it begins with "!". Any run of spaces and line ends counts as one space.
func expect(t *testing.T, text string, phrases ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		if sought, unwanted := strings.CutPrefix(phrase, "!"); strings.Contains(flat, sought) == unwanted {
			t.Errorf("expected %q in:\n%s", phrase, text)
		}
	}
}

func TestAComparisonPoolsRepeatsAndStatesTheTradeOff(t *testing.T) {
	long, short := events(metrics.Pause, 6, 0.025), events(metrics.Pause, 500, 30e-6)
	marking := events(metrics.Concurrent, 1, 0.5)
	text := compared(
		closed("g1", 1, long), closed("zgc", 2, short, marking), closed("g1", 1, long), closed("zgc", 2, short, marking),
		open(closed("g1", 10, long), 24e6), open(closed("zgc", 10, short), 1500),
	)
	expect(t, text,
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
	overloaded := []result.Events{events(metrics.Pause, 30, 20e-6), events(metrics.Stall, 40, 0.2)}
	expect(t, compared(
		closed("g1", 1, events(metrics.Pause, 5, 0.02)), closed("zgc", 9, overloaded...),
		open(closed("g1", 10), 2e7), open(closed("zgc", 15, overloaded...), 5e9),
	),
		"Stalls 0 40 max - 200 ms total - 8 s", "zgc stalls", "66,700 (fell behind)",
		"but zgc also stalled mutators for 16 s in all and up to 200 ms at a time",
		"5 s under zgc (did not keep up, stalled 40 times)", "that may be noise",
	)
}

func TestOnlyTheWorstStallsGetFigures(t *testing.T) {
	expect(t, compared(closed("a", 1, events(metrics.Stall, 2, 0.1)), closed("b", 9, events(metrics.Stall, 40, 0.2))),
		"but b also stalled mutators for 8 s", "time lost. a stalled them for less.")
}

func TestCaseNamesOptionsAndRate(t *testing.T) {
	spec := result.Spec{Collector: "g1", Workload: "lru"}
	spec.Heap, spec.Rate, spec.Options = 48*heap.MiB, 5000, map[string]string{"g1.pause-goal": "5ms"}
	if got, want := Case(spec), "g1, pause-goal=5ms, lru, 48MiB, 5,000 ops/s"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOverlappingRunsShowNoDifference(t *testing.T) {
	expect(t, compared(closed("a", 1), closed("b", 1.4), closed("a", 1.5), closed("b", 2)),
		"no clear difference", "!times as many", "Nothing paused", "!atency")
}

func TestOnlyRepeatsArePooled(t *testing.T) {
	tuned, large, elsewhere := closed("g1", 1), closed("g1", 1), closed("g1", 1)
	tuned.Options = map[string]string{"g1.pause-goal": "5ms"}
	large.Heap = heap.GiB
	elsewhere.Machine = result.Machine{Cores: 64, CPU: "Big Iron"}
	expect(t, compared(closed("g1", 1), tuned, large, elsewhere), "!2 runs", "pause-goal=5ms", "1GiB heap", "64 cores of Big Iron")

	other := closed("zgc", 2)
	other.Workload, other.Checksum = "trees", "def"
	expect(t, compared(closed("g1", 1), other), "did different work", "!times as many", "No checksum could be checked")
}

func TestTroubleIsStated(t *testing.T) {
	wrong, cut := closed("zgc", 1), closed("cms", 1)
	wrong.Checksum, cut.Checksum, cut.Partial = "bad", "", true
	expect(t, Comparison(&result.Comparison{
		Partial: true, Runs: []*result.Result{closed("g1", 1), wrong, cut}, Failures: []*result.Failure{{Collector: "serial"}},
	}), "DISAGREE", "Partial:", "1 partial run", "Runs under serial failed")
	expect(t, Run(&result.Result{Partial: true}), "before anything was measured")
}

func TestARunShowsPhasesAndTheStraggler(t *testing.T) {
	late := result.Events{{Kind: metrics.Pause, Name: "Pause Remark", Duration: 51 * time.Millisecond, SafepointWait: 50 * time.Millisecond, Thread: "mutator 3"}}
	r := closed("g1", 1, events(metrics.Pause, 1000, 30e-6), late, events(metrics.Concurrent, 1, 0.5))
	r.Counters = map[string]uint64{"copied_bytes": 1234, "full_collections": 0}
	expect(t, Run(r), "A pause 1,000 30 µs 30 µs 30 ms", "A concurrent 1 *500 ms", "total 81 ms",
		"50 ms, was spent waiting for mutator 3", "copied_bytes 1,234", "!full_collections", "Checksum abc")
}

func TestNamesFromFilesStayText(t *testing.T) {
	const hostile = "x\x1b[2J\ny\u202e"
	r := closed(hostile, 1, result.Events{{Kind: metrics.Pause, Name: hostile, Thread: hostile, Duration: time.Second}})
	r.Workload, r.Checksum, r.Machine = hostile, hostile, result.Machine{Cores: 1, CPU: hostile}
	r.Options, r.Counters = map[string]string{hostile: hostile}, map[string]uint64{hostile: 1}
	if text := Run(r) + compared(r, r); strings.ContainsAny(text, "\x1b\u202e") || strings.Contains(text, "\ny") {
		t.Errorf("%q", text)
	}
}

func TestTimesKeepThreeDigits(t *testing.T) {
	for seconds, want := range map[result.Seconds]string{
		0: "0", 42e-9: "42 ns", 1e-6: "1 µs", 0.00099996: "1 ms", 0.027349: "27.3 ms", 1.2: "1.2 s", 86400: "86,400 s",
	} {
		if got := timespan(seconds); got != want {
			t.Errorf("%v is %q, want %q", seconds, got, want)
		}
	}
}

func TestTheHighestRateWithinALimit(t *testing.T) {
	at := func(collector string, rate float64, nanoseconds int64) *result.Result {
		r := open(closed(collector, 1), nanoseconds)
		r.Rate = rate
		return r
	}
	expect(t, Comparison(&result.Comparison{
		Runs:         []*result.Result{at("a", 100, 1e3), at("a", 200, 1e3), at("b", 100, 1e3), at("b", 200, 1e9)},
		LatencyLimit: result.LatencyLimit{Percentile: 99, Most: 1e6},
	}), "within 1 ms was at least 200 ops/s under a and 100 ops/s under b.")
}

func TestAnOptionIsHeadedAlikeUnderEveryCollector(t *testing.T) {
	g1, variant := closed("g1", 1), closed("greedy", 1)
	g1.Options = map[string]string{"g1.pause-goal": "5ms"}
	variant.Options = g1.Options
	expect(t, compared(g1, variant), "pause-goal=5ms pause-goal=5ms", "!g1.")
}

func TestLogsAreHeadedByShortNamesWithinThePage(t *testing.T) {
	const folder = "/var/log/a-service-with-a-long-name/production/"
	runs := []*result.Result{closed("g1", 1, events(metrics.Pause, 1, 0.01))}
	runs[0].Machine = result.Machine{Cores: 64, CPU: "Big Iron 9000 Processor", OS: "linux", Arch: "amd64"}
	for _, name := range []string{"before/gc.log", "after/gc.log", "after/gc-2026-01-02_03-04-05-pid12345.log"} {
		runs = append(runs, &result.Result{
			Spec: result.Spec{Collector: "hotspot-g1"}, Seconds: 1, Events: events(metrics.Pause, 1, 0.01),
			Log: &result.LogSource{Name: folder + name, Version: fmt.Sprintf("25.0.%d+8-LTS", len(runs))},
		})
		text := compared(runs...)
		expect(t, text, "!production", "gc.log")
		for line := range strings.SplitSeq(text, "\n") {
			if len([]rune(line)) > pageWidth {
				t.Errorf("%q overruns the page in:\n%s", line, text)
			}
		}
	}
	expect(t, compared(runs...), "hotspot-g1 (before/gc.log)", "hotspot-g1 (after/gc.log)", "!after/gc-2026")
}
