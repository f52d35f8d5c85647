package report_test

import (
	"testing"

	"example.com/gclab/report/internal/reporttest"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/report/page"
	"example.com/gclab/report/terminal"
	"example.com/gclab/result"
)

func BenchmarkReport(b *testing.B) {
	long := reporttest.Closed("g1", 100, reporttest.Events(metrics.Pause, 100_000, 30e-6))
	for i := range long.Events {
		long.Events[i].Start, long.Events[i].UsedBefore = (result.Seconds(i) / 1000).Moment(), heap.MiB
	}
	var sweep []*result.Result
	for i := range 1000 {
		r := reporttest.Open(reporttest.Closed("g1", 1, reporttest.Events(metrics.Pause, 10, 0.001)), 1e6)
		r.Heap, r.Rate = heap.Size(1+i/10)*heap.MiB, float64(1+i%10)
		sweep = append(sweep, r)
	}
	for name, c := range map[string]*result.Comparison{"100000 pauses": long.Alone(), "1000 runs": {Runs: sweep}} {
		b.Run(name+"/terminal", func(b *testing.B) {
			for b.Loop() {
				terminal.Comparison(c)
			}
		})
		b.Run(name+"/page", func(b *testing.B) {
			for b.Loop() {
				if _, err := page.HTML(c); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
