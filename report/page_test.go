package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/perf/benchfmt"
	"pgregory.net/rapid"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/report/chart"
	"example.com/gclab/result"
)

func rendered(t *testing.T, render func(*result.Comparison) ([]byte, error), runs ...*result.Result) []byte {
	t.Helper()
	text, err := render(&result.Comparison{Runs: runs})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestAPageOfAHundredThousandPausesIsSmall(t *testing.T) {
	random, pauses := rand.New(rand.NewPCG(1, 2)), events(metrics.Pause, 100_000, 0)
	for i := range pauses {
		pauses[i].Start, pauses[i].Duration = (result.Seconds(i) / 100).Moment(), result.Seconds(random.ExpFloat64()/1000).Duration()
		pauses[i].UsedBefore, pauses[i].UsedAfter = 1+heap.Size(random.IntN(64<<20)), heap.Size(random.IntN(64<<20))
	}
	page := rendered(t, HTML, closed("g1", 1000, pauses))
	if t.Log(len(page), "bytes"); len(page) > 5e6 || !bytes.Contains(page, []byte("g1: 100,000 pauses")) {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestAPageDrawsOnlyWhatWasMeasured(t *testing.T) {
	bare := func(lists ...result.Events) *result.Result {
		return &result.Result{Spec: result.Spec{Collector: "jvm", Workload: "log"}, Seconds: 2, Events: slices.Concat(lists...)}
	}
	for want, r := range map[string]*result.Result{
		"[utilisation timeline-jvm]": bare(),
		"[pause-by-percentile histograms utilisation timeline-jvm phases-jvm]": bare(events(metrics.Pause, 3, 0)),
		"[stall-by-percentile histograms utilisation timeline-jvm phases-jvm]": bare(events(metrics.Stall, 1, 10)),
		"[]": {Partial: true},
	} {
		var names []string
		for _, figure := range Figures(r.Alone()) {
			names = append(names, figure.Name)
		}
		if fmt.Sprint(names) != want {
			t.Errorf("drew %v, want %s", names, want)
		}
		expect(t, string(rendered(t, HTML, r)), "!NaN", "!Inf", "!Throughput", "!ZgotmplZ")
	}
}

func TestACollectorKeepsItsColourAndEveryColumnItsOwnPen(t *testing.T) {
	tuned := closed("zgc", 1)
	tuned.Options = map[string]string{"zgc.x": "1"}
	runs := []*result.Result{closed("mine", 1), closed("zgc", 1), tuned}
	for i := range 13 {
		runs = append(runs, closed(fmt.Sprint("c", i), 1))
	}
	pens, alone := newGrid(runs).pens(), newGrid(runs[1:2]).pens()
	expect(t, string(rendered(t, HTML, runs...)), "15 collectors on lru", "c12</th></tr></thead>")
	distinct := map[chart.Pen]bool{}
	for _, pen := range pens {
		distinct[pen] = true
	}
	if pens[1] != alone[0] || pens[2].Colour != pens[1].Colour || len(distinct) != len(runs) {
		t.Errorf("the pens are %v", pens)
	}
}

func TestMinimumUtilisationIsThatOfTheWorstWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const length = 40
		r, lost := closed("g1", length), make([]bool, length)
		for range rapid.IntRange(0, 8).Draw(t, "events") {
			kind := rapid.SampledFrom([]metrics.Kind{metrics.Pause, metrics.Stall, metrics.Concurrent}).Draw(t, "kind")
			start, seconds := rapid.IntRange(0, length-1).Draw(t, "start"), rapid.IntRange(0, 9).Draw(t, "seconds")
			r.Events = append(r.Events, metrics.Event{Kind: kind, Start: result.Seconds(start).Moment(), Duration: result.Seconds(seconds).Duration()})
			for i := start; i < min(start+seconds, length) && kind != metrics.Concurrent; i++ {
				lost[i] = true
			}
		}
		window, want := rapid.IntRange(1, length).Draw(t, "window"), 1.0
		for start := 0; start+window <= length; start++ {
			kept := slices.DeleteFunc(slices.Clone(lost[start:start+window]), func(lost bool) bool { return lost })
			want = min(want, float64(len(kept))/float64(window))
		}
		if got := minimumUtilisation(covered(r, metrics.Pause, metrics.Stall), float64(window)); math.Abs(got-want) > 1e-9 {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestExportsKeepShortPausesAndAwkwardNames(t *testing.T) {
	r := closed("=1+1 a/b\nc", 2, events(metrics.Pause, 1000, 30e-6))
	r.Pauses, r.Stalls = new(r.Events.Lengths()), &result.Summary{}
	r.Counters = map[string]uint64{"@sum": 7}
	expect(t, string(rendered(t, HTML, r)), "30 ms (1.5%)", "30 ms (1,000×)")

	rows, err := csv.NewReader(bytes.NewReader(rendered(t, CSV, r, closed("zgc", 1)))).ReadAll()
	if err != nil || len(rows) != 3 {
		t.Fatal(rows, err)
	}
	for column, want := range map[string]string{
		"collector": "'=1+1 a/b\ufffdc", "pause_total_seconds": "0.03", "stall_count": "0", "stall_max_seconds": "", "latency_count": "", "'@sum": "7",
	} {
		if got := rows[1][slices.Index(rows[0], column)]; got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}

	reader := benchfmt.NewReader(bytes.NewReader(rendered(t, Benchmarks, r)), "runs")
	reader.Scan()
	line, ok := reader.Result().(*benchfmt.Result)
	if !ok {
		t.Fatal(reader.Result())
	}
	total, _ := line.Value("pause-total-sec")
	if perOperation, _ := line.Value("sec/op"); total != 0.03 || perOperation != 2e-6 || line.Name.String() != "GC/workload=lru/collector==1+1_a_b\ufffdc" {
		t.Errorf("%s: %v", line.Name, line.Values)
	}
}

func TestHeapInUseGoesOnAfterTheLastCollection(t *testing.T) {
	r := closed("g1", 3, result.Events{{Kind: metrics.Pause, Start: result.Seconds(1).Moment(), UsedBefore: 20, UsedAfter: 10}})
	r.HeapMap, r.FinalHeap = &result.HeapMap{Frames: []result.Frame{{At: 0.5, Used: 15}, {At: 2, Used: 40}}}, 50
	if used, _ := heapLevels(r); fmt.Sprint(used.Points) != "[{0.5 15} {1 20} {1 10} {2 40} {3 50}]" {
		t.Error(used.Points)
	}
}

func TestAChartNamesItsCollectorAndRateWhereverItIsTaken(t *testing.T) {
	figures := Figures(open(closed("zgc", 10, events(metrics.Pause, 3, 0.001)), 1000).Alone())
	for _, figure := range figures {
		expect(t, figure.Chart.SVG(), "zgc", "100,000 ops/s", "lru, size 10")
	}
	if len(figures) < 5 {
		t.Errorf("only %d figures", len(figures))
	}
}

func TestRunsOfDifferentBuildsAreNotPooled(t *testing.T) {
	before, after := closed("g1", 1), closed("g1", 2)
	before.Machine.Cores, after.Machine.Cores, before.Build.Digest, after.Build.Digest = 1, 1, "aaaaaaaa", "bbbbbbbb"
	expect(t, compared(before, after), "build aaaaaa build bbbbbb", "!2 runs,")
	expect(t, string(rendered(t, Benchmarks, before, after)), "build=#aaaaaaaa", "build=#bbbbbbbb")
}

func TestWidthsOfReferencesAreToldApartAndStillCompared(t *testing.T) {
	compressed, wide, zgc := closed("g1", 1), closed("g1", 1), closed("zgc", 2)
	compressed.ReferenceBytes, zgc.ReferenceBytes = 4, 8
	expect(t, compared(compressed, wide), "4-byte refs 8-byte refs", "!2 runs,")
	expect(t, string(rendered(t, Benchmarks, compressed, wide)), "reference_bytes=4", "reference_bytes=8")

	expect(t, compared(compressed, zgc), "g1 did 2 times as many operations a second as zgc", "!different")
	expect(t, string(rendered(t, Benchmarks, compressed, zgc)), "!reference_bytes")
	expect(t, string(rendered(t, HTML, compressed, zgc)), "<dt>References</dt>", "g1: 4-byte refs", "zgc: 8-byte refs")
}
