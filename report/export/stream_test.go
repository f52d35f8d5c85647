package export

import (
	"encoding/json"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"example.com/gclab/heap"
	"example.com/gclab/jvmlog"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

func runOf(collector string, events ...metrics.Event) *result.Result {
	return &result.Result{
		Spec:    result.Spec{Collector: collector, Workload: "lru", Settings: result.Settings{Mutators: 2, Heap: 48 * heap.MiB}},
		Seconds: 10, Started: time.Unix(1e9, 0), Events: events,
	}
}

func written(newFormat func(io.Writer) Stream, results ...*result.Result) string {
	var out strings.Builder
	format := newFormat(&out)
	for _, r := range results {
		run := format.Run(r.Spec, r.ReferenceSize())
		r.Replay(run)
		run.End()
	}
	format.Finish()
	return out.String()
}

func millisecond(n int) time.Time { return (result.Seconds(n) / 1000).Moment() }

// inTurn gives events a millisecond each, one after another, in one collection.
func inTurn(cause string, names ...string) (events []metrics.Event) {
	for i, name := range names {
		e := metrics.Event{
			Kind: metrics.Concurrent, Name: name, Cause: cause, Collection: 1, Thread: "Thread-0",
			Start: millisecond(i), Duration: time.Millisecond, UsedBefore: 18 * heap.MiB, UsedAfter: 6 * heap.MiB,
		}
		if strings.Contains(name, "Pause") {
			e.Kind = metrics.Pause
		} else if strings.Contains(name, "Stall") {
			e.Kind = metrics.Stall
		}
		e.Role, e.Generation = result.Classify(e.Kind, name)
		events = append(events, e)
	}
	return events
}

func TestAnAbortClosesAG1Cycle(t *testing.T) {
	log := written(NewGCLog, runOf("g1", inTurn("G1 Evacuation Pause", "Concurrent Mark", "Concurrent Mark Abort")...))
	const want = `GC(0) Concurrent Mark 1.000ms
[0.002s][info][gc,marking  ] GC(0) Concurrent Mark Abort
[0.002s][info][gc          ] GC(0) Concurrent Mark Cycle 2.000ms
`
	if !strings.Contains(log, want) {
		t.Errorf("the log does not have\n%s\nin\n%s", want, log)
	}
}

// The samples are lines of real JVMs: JDK 21's, but 11's for CMS and 25's for generational ZGC.
func TestEveryFormOfLineInHotSpotsLogsIsWrittenAlike(t *testing.T) {
	failed := inTurn("G1 Evacuation Pause", "Pause Young (Prepare Mixed)")
	failed[0].EvacuationFailed = true
	form := regexp.MustCompile(`\d+\.\d{3}|\d+| +\]`)
	formOf := func(text string) string {
		return form.ReplaceAllStringFunc(text, func(part string) string {
			if strings.Contains(part, ".") {
				return "0.000"
			}
			return strings.Trim(part, " 0123456789")
		})
	}
	for sample, r := range map[string]*result.Result{
		`[0.006s][info][gc     ] Using G1
[0.012s][info][gc,init] Heap Max Capacity: 48M
[0.310s][info][gc,start    ] GC(8) Pause Young (Prepare Mixed) (G1 Evacuation Pause)
[0.622s][info][gc          ] GC(21) Pause Young (Prepare Mixed) (G1 Evacuation Pause) (Evacuation Failure) 46M->48M(48M) 10.685ms
[1.016s][info][gc,heap,exit   ] Heap`: runOf("g1", failed...),

		`[0.232s][info][gc          ] GC(6) Concurrent Mark Cycle
[0.242s][info][gc,marking  ] GC(6) Concurrent Mark
[0.269s][info][gc,marking  ] GC(6) Concurrent Mark 26.820ms
[0.268s][info][gc          ] GC(6) Pause Remark 32M->32M(48M) 0.768ms
[0.310s][info][gc          ] GC(6) Concurrent Mark Cycle 78.678ms`: runOf("g1",
			inTurn("G1 Evacuation Pause", "Concurrent Mark", "Pause Remark", "Concurrent Cleanup for Next Mark")...),

		`[0.048s][info][gc     ] Using The Z Garbage Collector
[0.182s][info][gc,start    ] GC(0) Garbage Collection (Warmup)
[0.184s][info][gc,phases   ] GC(0) Pause Mark Start 0.018ms
[0.260s][info][gc          ] Allocation Stall (Thread-0) 31.897ms
[0.264s][info][gc,phases   ] GC(0) Concurrent Relocate 4.389ms
[0.268s][info][gc          ] GC(0) Garbage Collection (Warmup) 18M(56%)->30M(94%)`: runOf("zgc",
			inTurn("Warmup", "Pause Mark Start", "Allocation Stall", "Concurrent Relocate")...),

		`[0.083s][info][gc          ] GC(0) Major Collection (Warmup)
[0.084s][info][gc,phases   ] GC(0) Y: Pause Mark Start (Major) 0.015ms`: runOf("genzgc", inTurn("Warmup", "Y: Pause Mark Start (Major)")...),

		`[0.004s][info][gc] Using Concurrent Mark Sweep
[0.206s][info][gc           ] GC(3) Pause Initial Mark 26M->26M(54M) 0.919ms
[0.263s][info][gc           ] GC(3) Concurrent Sweep
[0.272s][info][gc           ] GC(3) Concurrent Sweep 8.930ms`: runOf("cms", inTurn("Occupancy", "Pause Initial Mark", "Concurrent Sweep")...),

		`[0.142s][info][gc,start    ] GC(0) Concurrent reset
[0.143s][info][gc          ] GC(0) Pause Init Mark (unload classes) 0.025ms`: runOf("shenandoah",
			inTurn("Learning", "Concurrent reset", "Pause Init Mark (unload classes)")...),
	} {
		log := written(NewGCLog, r)
		for line := range strings.SplitSeq(sample, "\n") {
			if !strings.Contains(formOf(log), formOf(line)+"\n") {
				t.Errorf("nothing like\n%s\nin\n%s", line, log)
			}
		}
	}
}

func TestAThousandShortPausesTotalThirtyMillisecondsInEveryStream(t *testing.T) {
	r := runOf("odd \"name\",\n")
	for i := range 1000 {
		r.Events = append(r.Events, metrics.Event{Kind: metrics.Pause, Name: "Pause Full", Start: millisecond(10 * i), Duration: 30 * time.Microsecond})
	}
	r.Events = append(r.Events, metrics.Event{Kind: metrics.Concurrent, Name: "Concurrent Mark", Duration: time.Second / 2})
	totals := map[string]float64{}

	var latest float64
	for line := range strings.Lines(written(NewGCLog, r)) {
		parts := regexp.MustCompile(`^\[([\d.]+)s\](?:.* Pause .* ([\d.]+)ms)?`).FindStringSubmatch(line)
		if parts == nil {
			t.Fatalf("a line is broken: %q", line)
		}
		at, _ := strconv.ParseFloat(parts[1], 64)
		milliseconds, _ := strconv.ParseFloat(parts[2], 64) // zero for other lines
		if totals["log"] += milliseconds; at < latest {
			t.Errorf("time goes back at %q", line)
		}
		latest = at
	}
	for _, e := range traced(t, r) {
		if e.Category == metrics.Pause {
			totals["trace"] += *e.Length / 1000
		}
	}
	for reader := hdrhistogram.NewHistogramLogReader(strings.NewReader(written(NewHDRLog, r))); ; {
		h, err := reader.NextIntervalHistogram()
		if h == nil {
			break
		} else if err != nil || h.Tag() != "odd__name___.pause" || h.EndTimeMs()-h.StartTimeMs() > 1100 {
			t.Fatal(h.Tag(), h.StartTimeMs(), h.EndTimeMs(), err)
		}
		totals["histograms"] += h.Mean() * float64(h.TotalCount()) / 1e6
	}
	for _, name := range []string{"log", "trace", "histograms"} {
		if math.Abs(totals[name]-30) > 0.03 {
			t.Errorf("the pauses total %v ms in the %s", totals[name], name)
		}
	}
}

func TestALogReadsBackAsItsEvents(t *testing.T) {
	for _, r := range []*result.Result{
		runOf("g1", inTurn("G1 Evacuation Pause", "Concurrent Mark", "Pause Remark", "Concurrent Cleanup for Next Mark", "Pause Young (Mixed)")...),
		runOf("zgc", inTurn("Warmup", "Pause Mark Start", "Concurrent Mark", "Allocation Stall", "Concurrent Relocate")...),
	} {
		logs, err := jvmlog.Read("gc.log", strings.NewReader(written(NewGCLog, r, r)))
		if err != nil || len(logs) != 2 {
			t.Fatal(logs, err)
		}
		for _, kind := range []metrics.Kind{metrics.Pause, metrics.Stall, metrics.Concurrent} {
			if got, want := logs[1].Result.Events.Of(kind).Lengths(), r.Events.Of(kind).Lengths(); got != want {
				t.Errorf("%s, %s: read %+v, wrote %+v", r.Collector, kind, got, want)
			}
		}
	}
}

func traced(t *testing.T, results ...*result.Result) (entries []entry[details]) {
	t.Helper()
	if err := json.Unmarshal([]byte(written(NewTrace, results...)), &entries); err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestATraceHasATrackForEachMutatorAndWorker(t *testing.T) {
	events := inTurn("", "Pause Full", "Concurrent Mark", "Allocation Stall")
	events[0].Shifts = []metrics.Shift{{Worker: 0, End: millisecond(1)}, {Worker: 1, End: millisecond(1)}}
	events[1].Shifts, events[2].Thread = []metrics.Shift{{Worker: 0, Start: millisecond(1), End: millisecond(2)}}, "mutator 1"
	tracks, process, slices := map[int]string{}, map[int]int{}, map[string]int{}
	for _, e := range traced(t, runOf("g1", events...), runOf("zgc", events...)) {
		if e.Name == "thread_name" {
			tracks[e.Track], process[e.Track] = e.Args.Name, e.Process
		} else if e.Kind == slice && process[e.Track] == e.Process {
			slices[tracks[e.Track]+": "+e.Name]++
		}
	}
	for _, want := range []string{
		"Pauses: Pause Full", "Pause worker 0: Pause Full", "Pause worker 1: Pause Full", "Thread-0: Concurrent Mark",
		"Thread-0 worker 0: Concurrent Mark", "mutator 0: Timed part", "mutator 1: Allocation Stall",
	} {
		if slices[want] != 2 {
			t.Errorf("two runs have %d of %q: %v", slices[want], want, slices)
		}
	}
}

func TestProcessorTimeFollowsEachPauseAndEachPhaseOfCMS(t *testing.T) {
	events := inTurn("Occupancy", "Pause Remark", "Concurrent Sweep")
	events[0].CPU, events[1].CPU.User = metrics.CPU{User: 31 * time.Millisecond, System: 12 * time.Millisecond}, time.Second/2
	for collector, want := range map[string]int{"g1": 1, "serial": 1, "parallel": 1, "cms": 2, "zgc": 0} {
		log := written(NewGCLog, runOf(collector, events...))
		if strings.Count(log, "gc,cpu") != want || want > 0 && !strings.Contains(log, "ms\n[0.001s][info][gc,cpu      ] GC(0) User=0.03s Sys=0.01s Real=0.00s\n") {
			t.Errorf("%s:\n%s", collector, log)
		}
	}
}

func TestEachGenerationsPartOfAZGCCycleIsMarked(t *testing.T) {
	young := []string{"Y: Pause Mark Start", "Y: Concurrent Relocate"}
	major := inTurn("System.gc()", append(young, "Y: Pause Mark Start (Major)", young[1], "O: Concurrent Mark", "O: Concurrent Relocate")...)
	for i := range major {
		major[i].Major = true
	}
	part := func(prefix, generation, first string) string {
		title := prefix + ": " + generation + " Generation"
		return title + "|" + prefix + ": " + first + "|" + prefix + ": Concurrent Relocate|" + title + " 18M(38%)->6M(12%) 0.002s|"
	}
	for want, events := range map[string][]metrics.Event{
		"Minor Collection (Timer)|" + part("y", "Young", "Pause Mark Start") + "Minor": inTurn("Timer", young...),
		"Major Collection (System.gc())|" + part("Y", "Young", "Pause Mark Start") + part("Y", "Young", "Pause Mark Start (Major)") +
			part("O", "Old", "Concurrent Mark") + "Major": major,
	} {
		log := regexp.MustCompile(`( 1.000ms)?\n.*GC\(0\) `).ReplaceAllString(written(NewGCLog, runOf("zgc-gen", events...)), "|")
		if !strings.Contains(log, want) {
			t.Errorf("no\n%s\nin\n%s", want, log)
		}
	}
}

func TestALogReadsBackWithItsWidthOfReferences(t *testing.T) {
	for _, width := range []heap.Size{0, 4, 8} {
		r := runOf("g1", inTurn("Allocation Failure", "Pause Full")...)
		r.ReferenceBytes, r.Log = width, &result.LogSource{}
		logs, err := jvmlog.Read("gc.log", strings.NewReader(written(NewGCLog, r)))
		if err != nil {
			t.Fatal(err)
		}
		if got := logs[0].Annotated().ReferenceSize(); got != width {
			t.Errorf("wrote a width of %d, and read %d", width, got)
		}
	}
}

func TestALogGoesByRolesAndNotByNames(t *testing.T) {
	events := inTurn("Timer", "Pause Sweep", "Concurrent Trace", "Concurrent Tidy")
	events[0].Role, events[2].Role = metrics.WholeCollection, metrics.LastStep
	log := written(NewGCLog, runOf("g1", events...))
	if !strings.Contains(log, "Pause Sweep (Timer)") || !strings.Contains(log, "Concurrent Mark Cycle 2.000ms") {
		t.Error(log)
	}
}

func TestStepsThatSeemToEndTogetherStayInOneCycle(t *testing.T) {
	events := inTurn("", "Concurrent Cleanup for Next Mark", "Concurrent Clear Claimed Marks")
	events[0].Duration *= 2
	if log := written(NewGCLog, runOf("g1", events...)); strings.Count(log, "Concurrent Mark Cycle\n") != 1 {
		t.Error(log)
	}
}
