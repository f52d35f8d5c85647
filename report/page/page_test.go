package page

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/report"
	"example.com/gclab/report/chart"
	"example.com/gclab/report/internal/reporttest"
	"example.com/gclab/result"
)

func TestAPageOfAHundredThousandPausesIsSmall(t *testing.T) {
	random, pauses := rand.New(rand.NewPCG(1, 2)), reporttest.Events(metrics.Pause, 100_000, 0)
	for i := range pauses {
		pauses[i].Start, pauses[i].Duration = (result.Seconds(i) / 100).Moment(), result.Seconds(random.ExpFloat64()/1000).Duration()
		pauses[i].UsedBefore, pauses[i].UsedAfter = 1+heap.Size(random.IntN(64<<20)), heap.Size(random.IntN(64<<20))
	}
	html := reporttest.Rendered(t, HTML, reporttest.Closed("g1", 1000, pauses))
	if t.Log(len(html), "bytes"); len(html) > 5e6 || !bytes.Contains(html, []byte("g1: 100,000 pauses")) {
		t.Errorf("the page has %d bytes", len(html))
	}
}

func TestAPageDrawsOnlyWhatWasMeasured(t *testing.T) {
	bare := func(lists ...result.Events) *result.Result {
		return &result.Result{Spec: result.Spec{Collector: "jvm", Workload: "log"}, Seconds: 2, Events: slices.Concat(lists...)}
	}
	for want, r := range map[string]*result.Result{
		"[utilisation timeline-jvm]": bare(),
		"[pause-by-percentile histograms utilisation timeline-jvm phases-jvm]": bare(reporttest.Events(metrics.Pause, 3, 0)),
		"[stall-by-percentile histograms utilisation timeline-jvm phases-jvm]": bare(reporttest.Events(metrics.Stall, 1, 10)),
		"[]": {Partial: true},
	} {
		var names []string
		for _, figure := range Figures(r.Alone()) {
			names = append(names, figure.Name)
		}
		if fmt.Sprint(names) != want {
			t.Errorf("drew %v, want %s", names, want)
		}
		reporttest.Expect(t, string(reporttest.Rendered(t, HTML, r)), "!NaN", "!Inf", "!Throughput", "!ZgotmplZ")
	}
}

func TestACollectorKeepsItsColourAndEveryColumnItsOwnPen(t *testing.T) {
	tuned := reporttest.Closed("zgc", 1)
	tuned.Options = map[string]string{"zgc.x": "1"}
	runs := []*result.Result{reporttest.Closed("mine", 1), reporttest.Closed("zgc", 1), tuned}
	for i := range 13 {
		runs = append(runs, reporttest.Closed(fmt.Sprint("c", i), 1))
	}
	pens, alone := pensOf(report.NewGrid(runs)), pensOf(report.NewGrid(runs[1:2]))
	reporttest.Expect(t, string(reporttest.Rendered(t, HTML, runs...)), "15 collectors on lru", "c12</th></tr></thead>")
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
		r, lost := reporttest.Closed("g1", length), make([]bool, length)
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

func TestHeapInUseGoesOnAfterTheLastCollection(t *testing.T) {
	r := reporttest.Closed("g1", 3, result.Events{{Kind: metrics.Pause, Start: result.Seconds(1).Moment(), UsedBefore: 20, UsedAfter: 10}})
	r.HeapMap, r.FinalHeap = &result.HeapMap{Frames: []result.Frame{{At: 0.5, Used: 15}, {At: 2, Used: 40}}}, 50
	if used, _ := heapLevels(r); fmt.Sprint(used.Points) != "[{0.5 15} {1 20} {1 10} {2 40} {3 50}]" {
		t.Error(used.Points)
	}
}

func TestAChartNamesItsCollectorAndRateWhereverItIsTaken(t *testing.T) {
	figures := Figures(reporttest.Open(reporttest.Closed("zgc", 10, reporttest.Events(metrics.Pause, 3, 0.001)), 1000).Alone())
	for _, figure := range figures {
		reporttest.Expect(t, figure.Chart.SVG(), "zgc", "100,000 ops/s", "lru, size 10")
	}
	if len(figures) < 5 {
		t.Errorf("only %d figures", len(figures))
	}
}
