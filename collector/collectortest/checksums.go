package collectortest

import (
	"fmt"
	"maps"
	"testing"

	"go.uber.org/atomic"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// smallCase is a run whose checksum a JVM gave, with a heap tight enough to need many collections.
type smallCase struct {
	workload workload.Workload
	params   workload.Params
	heap     heap.Size
	checksum uint64
}

func smallCases() []smallCase {
	one := func(size int, ops uint64) workload.Params {
		return workload.Params{Size: size, Ops: ops, Mutators: 1, Seed: 1}
	}
	three := func(size int, ops uint64) workload.Params {
		return workload.Params{Size: size, Ops: ops, Mutators: 3, Seed: 7}
	}
	return []smallCase{
		{workload.Trees(), one(12, 300), 8 * heap.MiB, 0x933e5a12c530095f},
		{workload.Trees(), three(10, 200), 10 * heap.MiB, 0xe2bc9ea0840cef56},
		{workload.Ring(), one(2000, 50000), 8 * heap.MiB, 0xb1eda0c310a354a6},
		{workload.Ring(), three(1000, 30000), 10 * heap.MiB, 0xf72d884eea3415f6},
		{workload.LRU(), one(10000, 200000), 8 * heap.MiB, 0x7e664ecd67223b47},
		{workload.LRU(), three(5000, 100000), 10 * heap.MiB, 0xd9b24ae58f1dac53},
		{workload.Graph(), one(20000, 400000), 8 * heap.MiB, 0x959ac67304b7128a},
		{workload.Graph(), three(10000, 200000), 8 * heap.MiB, 0xeac3457ab1928f1f},
		{workload.Fragment(), one(1000, 50000), 32 * heap.MiB, 0x9998b3c3dfc8c680},
		{workload.Fragment(), three(500, 15000), 40 * heap.MiB, 0xc0102716774c4e8a},
		{workload.Exchange(), one(10000, 200000), 8 * heap.MiB, 0x3f21ccc9981a76af},
		{workload.Exchange(), three(5000, 100000), 8 * heap.MiB, 0xa8c5047b74318d1a},
	}
}

// checksums runs each case with and without verification, spreading 1 to 8 workers over them.
func (s Subject) checksums(t *testing.T, cases []smallCase) {
	if slowdown > 1 {
		s.cutDownChecksums(t, cases)
		return
	}
	for i, c := range cases {
		for j, start := range []func(testing.TB, collector.Design, collector.Config) *Heap{Start, StartUnverified} {
			workers := 1 + (i+3*j)%8
			t.Run(fmt.Sprintf("%s/%d mutators/%d workers/verify=%t", c.workload.Name, c.params.Mutators, workers, j == 0), func(t *testing.T) {
				t.Parallel()
				h := start(t, s.Design, collector.Config{Heap: s.heapSize(c.heap), Workers: workers, Options: s.Options})
				got := h.Checksum(c.workload, c.params)
				h.Expect(got == c.checksum, "checksum %016x, want %016x", got, c.checksum)
				h.Expect(h.Count("allocated_bytes") < uint64(h.Size) || len(h.Events(metrics.Pause)) > 0, "nothing was collected")
				h.expectDeclared()
			})
		}
	}
}

// cutDownChecksums is for race builds. It runs a little of each case beside a
// mutator that keeps collecting, and compares that with an undisturbed run.
func (s Subject) cutDownChecksums(t *testing.T, cases []smallCase) {
	for i, c := range cases {
		if c.params.Mutators == 1 {
			continue
		}
		c.params.Size, c.params.Ops = max(4, Scaled(c.params.Size)), Scaled(c.params.Ops/4)
		t.Run(c.workload.Name, func(t *testing.T) {
			t.Parallel()
			h := StartUnverified(t, s.Design, collector.Config{Heap: s.heapSize(c.heap), Workers: 1 + i%5, Options: s.Options})
			want := h.Checksum(c.workload, c.params)
			var stop atomic.Bool
			stopped := h.Go(func(m *mutator.Mutator) {
				for round := 0; round < 10 && !stop.Load(); round++ {
					CollectAll(m)
				}
			})
			got := h.Checksum(c.workload, c.params)
			stop.Store(true)
			<-stopped
			h.Expect(got == want, "checksum %016x, but %016x undisturbed", got, want)
		})
	}
}

// selfChecking runs the workloads that have no Java version, in a tight heap and in one that needs no collection.
func (s Subject) selfChecking(t *testing.T) {
	for _, w := range []workload.Workload{workload.References(), workload.Classes()} {
		for _, mutators := range []int{1, 4} {
			t.Run(fmt.Sprintf("%s/%d mutators", w.Name, mutators), func(t *testing.T) {
				t.Parallel()
				params := workload.Params{Size: Scaled(w.Defaults.Size / 40 / mutators), Ops: Scaled(uint64(60_000 / mutators)), Mutators: mutators, Seed: 3}
				options := map[string]string{"runtime.metadata-size": "2m"}
				maps.Copy(options, s.Options)
				tight := Start(t, s.Design, collector.Config{Heap: s.heapSize(12 * heap.MiB), Workers: mutators, Options: options})
				roomy := StartUnverified(t, s.Design, collector.Config{Heap: s.heapSize(64 * heap.MiB)})
				got, want := tight.Checksum(w, params), roomy.Checksum(w, params)
				tight.Expect(got == want, "checksum %016x, but %016x with room to spare", got, want)
				tight.expectDeclared()
			})
		}
	}
}

// Checksum runs a workload to its end.
func (h *Heap) Checksum(w workload.Workload, params workload.Params) (checksum uint64) {
	sums := make([]uint64, params.Mutators)
	h.Do(func(m *mutator.Mutator) {
		program := w.Prepare(m, params.Size)
		var stopped, ended []<-chan struct{}
		allStopped := make(chan struct{})
		for i := range sums {
			stop := make(chan struct{})
			stopped = append(stopped, stop)
			ended = append(ended, h.Go(func(m *mutator.Mutator) {
				var part workload.Part
				func() {
					defer close(stop)
					part = program(m, workload.NewRandom(params.Seed+uint64(i)))
					for op := range params.Ops {
						sums[i] += part.Op(op)
					}
				}()
				h.Await(m, allStopped)
				sums[i] += part.Finish()
			}))
		}
		h.Await(m, stopped...)
		close(allStopped)
		h.Await(m, ended...)
	})
	for _, sum := range sums {
		checksum += sum
	}
	return checksum
}
