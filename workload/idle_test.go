package workload

import (
	"testing"
	"time"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/generational"
	"example.com/gclab/collector/parallel"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

type (
	withRegionTest  [barrier.Narrow | barrier.CardMark | barrier.RegionTest]byte
	withSlotBitTest [barrier.Narrow | barrier.CardMark | barrier.SlotBitTest]byte
)

// idle returns Parallel with one more test in its barrier, whose table is empty.
func idle(test barrier.Tests) collector.Design {
	design, base := parallel.Design(), parallel.Design()
	design.Tests |= test
	design.New = func(env *collector.Env) collector.Collector {
		h := base.New(env).(*generational.Heap)
		plan := barrier.Plan{Marked: h.Cards, PauseOnlyCards: true}
		if test == barrier.RegionTest {
			plan.Regions = barrier.NewRegionTable(h.Arena)
		} else {
			plan.SlotBits = heap.NewSlotBitmap(h.Arena)
		}
		env.SetPlan(plan)
		return h
	}
	return design
}

// BenchmarkIdleTests gives the time of a standard case with a test that never calls its hook, over
// the time without it. Two heaps take turns at a few operations, so that both meet the same noise.
func BenchmarkIdleTests(b *testing.B) {
	const turns = 100
	for _, test := range []struct {
		name string
		test barrier.Tests
	}{{"region table", barrier.RegionTest}, {"slot bit", barrier.SlotBitTest}} {
		for _, w := range []Workload{LRU(), Trees()} {
			b.Run(test.name+"/"+w.Name, func(b *testing.B) {
				var with, without time.Duration
				for b.Loop() {
					onHeap(b, idle(test.test), w, func(tested Part) {
						onHeap(b, parallel.Design(), w, func(plain Part) {
							for turn, ops := uint64(0), w.Defaults.Ops/turns; turn < turns; turn++ {
								with += timed(tested, turn*ops, ops)
								without += timed(plain, turn*ops, ops)
							}
						})
					})
				}
				b.ReportMetric(float64(with)/float64(without), "ratio")
			})
		}
	}
}

func timed(part Part, first, ops uint64) time.Duration {
	start := time.Now()
	for i := range ops {
		part.Op(first + i)
	}
	return time.Since(start)
}

func onHeap(b *testing.B, design collector.Design, w Workload, use func(Part)) {
	b.Helper()
	runtime, err := collector.Start(design, collector.Config{Heap: 512 * heap.MiB, HugePages: true, PreTouch: true})
	if err != nil {
		b.Fatal(err)
	}
	defer runtime.Close()
	err = runtime.Run("main", func(m *mutator.Mutator) error {
		build := mutator.Specialise(m, builderOn,
			mutator.On(builderOn[mutator.CardBarrier]), mutator.On(builderOn[withRegionTest]), mutator.On(builderOn[withSlotBitTest]))
		if w.Name == Trees().Name {
			use(build.trees(defineNode(m), w.Defaults.Size, NewRandom(1)))
		} else {
			use(build.lru(defineEntry(m), w.Defaults.Size, NewRandom(1)))
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
}
