package jvmlog

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// samples holds what a search of each log shows. Stops are the collector's safepoints, and
// unenclosed the pause lines that lie within no other.
var samples = map[string]struct {
	collector                         string
	stops, unenclosed, stalls, failed int64
}{
	"serial-11":       {"serial", 4, 4, unlogged, 0},
	"serial-25":       {"serial", 3, 3, unlogged, 0},
	"parallel-17":     {"parallel", 3, 3, unlogged, 0},
	"cms-11":          {"cms", 16, 16, unlogged, 0},
	"g1-11":           {"g1", 14, 15, unlogged, 2},
	"g1-21-decorated": {"g1", 14, 15, unlogged, 1},
	"g1-25":           {"g1", 12, 14, unlogged, 4},
	"zgc-11":          {"zgc", 9, 9, 3, 0},
	"zgc-21":          {"zgc", 3, 3, 2, 0},
	"zgc-gen-25":      {"zgc-gen", 8, 8, 0, 0},
	"shenandoah-21":   {"shenandoah", 20, 20, unlogged, 0},
}

const unlogged = -1

func sample(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".log"))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func read(t *testing.T, text string) *Log {
	t.Helper()
	logs, err := Read("gc.log", strings.NewReader(text))
	if len(logs) != 1 {
		t.Fatalf("read %d runs: %v", len(logs), err)
	}
	return logs[0]
}

func replace(text, pattern, with string) string {
	return regexp.MustCompile("(?m)"+pattern).ReplaceAllString(text, with)
}

func withoutSafepoints(text string) string { return replace(text, `^.*\[safepoint.*\n`, "") }

// sum adds up the numbers that a pattern captures.
func sum(text, pattern string) (total result.Seconds) {
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1) {
		number, _ := strconv.ParseFloat(match[1], 64)
		total += result.Seconds(number)
	}
	return total
}

func same(a, b result.Seconds) bool { return math.Abs(float64(a-b)) < 1e-9 }

func TestEverySafepointIsCountedOnce(t *testing.T) {
	for name, want := range samples {
		text := sample(t, name)
		log := read(t, text)
		r := log.Result
		if r.Collector != "hotspot-"+want.collector || r.Pauses.Count != want.stops || log.SafepointTimed != want.stops || r.SafepointWaits == nil {
			t.Errorf("%s: %s with %d pauses, %d of them safepoints", name, r.Collector, r.Pauses.Count, log.SafepointTimed)
		}
		stopped := sum(text, `Total: (\d+) ns`)/1e9 + sum(text, `stopped: ([\d.]+)`)
		if got := r.Pauses.Total + log.OtherSafepoints.Lengths().Total; !same(got, stopped) {
			t.Errorf("%s: stopped for %v, want %v", name, got, stopped)
		}
		if log.Unread.Count > 0 || len(log.Gaps) > 0 || r.PeakHeap == 0 || r.Pauses.Total > r.Seconds {
			t.Errorf("%s: a peak of %v in %v s, with the notes %q", name, r.PeakHeap, r.Seconds, log.Notes())
		}
		stalled := sum(text, `\] \w+ Stall \(.*\) ([\d.]+)ms`) / 1e3
		if (r.Stalls == nil) != (want.stalls == unlogged) || r.Stalls != nil && (r.Stalls.Count != want.stalls || !same(r.Stalls.Total, stalled)) {
			t.Errorf("%s: the stalls are %+v, want %d of %v s", name, r.Stalls, want.stalls, stalled)
		}
	}
}

func TestPauseLinesAloneNeverExceedTheirSafepoints(t *testing.T) {
	for name, want := range samples {
		stopped := read(t, sample(t, name)).Result.Pauses.Total
		log := read(t, withoutSafepoints(sample(t, name)))
		var failed int64
		for _, e := range log.Result.Events {
			if e.EvacuationFailed {
				failed++
			}
		}
		if p := log.Result.Pauses; p.Count != want.unenclosed || p.Total > stopped || failed != want.failed {
			t.Errorf("%s: %d pauses, %d failed, of %v s within safepoints of %v s", name, p.Count, failed, p.Total, stopped)
		}
		if log.Result.SafepointWaits != nil || !strings.Contains(log.Notes()[0], "collector's own times") {
			t.Errorf("%s: claims times to safepoint: %q", name, log.Notes())
		}
	}
}

func TestZGCsSafepointsNameItsPauses(t *testing.T) {
	names := func(text string) (all string) {
		for _, e := range read(t, text).Result.Events.Of(metrics.Pause) {
			all += e.Name + "\n"
		}
		return all
	}
	for _, name := range []string{"zgc-21", "zgc-gen-25"} {
		text := sample(t, name)
		if got, want := names(replace(text, `^.*gc,phases.*\n`, "")), names(text); got != want {
			t.Errorf("%s: the pauses are\n%swant\n%s", name, got, want)
		}
	}
}

func TestEventsKeepWhatTheirLinesSay(t *testing.T) {
	log := read(t, `[1.000s][info][gc] Using G1
[1.001s][info][gc,init] Heap Max Capacity: 2G
[2.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Allocation) 22M->23M(24M) 7.000ms
[2.020s][info][gc] GC(1) Pause Full (System.gc()) 23M->5M(24M) 20.000ms
[2.020s][info][safepoint] Safepoint "G1CollectFull", Time since last: 1 ns, Reaching safepoint: 2000000 ns, At safepoint: 28000000 ns, Total: 30000000 ns
[2.600s][info][gc,marking] GC(2) Concurrent Mark From Roots 500.000ms
[2.600s][debug][gc,phases] GC(2) Pause Roots 1.000ms
[2.601s][info][gc,marking] GC(2) Concurrent Mark (2.100s, 2.601s) 501.000ms
[2.602s][info][gc] GC(2) Concurrent Cycle 502.000ms
[3.000s][info][gc,heap,exit] Heap
`)
	want := result.Events{
		{
			Kind: metrics.Pause, Name: "Pause Full", Cause: "System.gc()", Role: metrics.WholeCollection, Collection: 2, Start: result.Seconds(0.99).Moment(), Duration: 30 * time.Millisecond,
			SafepointWait: 2 * time.Millisecond, EvacuationFailed: true, UsedBefore: 22 * heap.MiB, UsedAfter: 5 * heap.MiB,
		},
		{Kind: metrics.Concurrent, Name: "Concurrent Mark From Roots", Role: metrics.CycleStep, Collection: 3, Start: result.Seconds(1.1).Moment(), Duration: time.Second / 2},
	}
	if r := log.Result; !reflect.DeepEqual(r.Events, want) || r.Seconds != 2 || r.Heap != 2*heap.GiB || r.PeakHeap != 23*heap.MiB {
		t.Errorf("%v s in %v with a peak of %v:\n%+v, want\n%+v", r.Seconds, r.Heap, r.PeakHeap, r.Events, want)
	}
}
