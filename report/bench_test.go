package report

import (
	"testing"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

func BenchmarkReport(b *testing.B) {
	long := closed("g1", 100, events(metrics.Pause, 100_000, 30e-6))
	for i := range long.Events {
		long.Events[i].Start, long.Events[i].UsedBefore = (result.Seconds(i) / 1000).Moment(), heap.MiB
	}
	var sweep []*result.Result
	for i := range 1000 {
		r := open(closed("g1", 1, events(metrics.Pause, 10, 0.001)), 1e6)
		r.Heap, r.Rate = heap.Size(1+i/10)*heap.MiB, float64(1+i%10)
		sweep = append(sweep, r)
	}
	for name, c := range map[string]*result.Comparison{"100000 pauses": long.Alone(), "1000 runs": {Runs: sweep}} {
		b.Run(name+"/terminal", func(b *testing.B) {
			for b.Loop() {
				Comparison(c)
			}
		})
		b.Run(name+"/page", func(b *testing.B) {
			for b.Loop() {
				if _, err := HTML(c); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
