package zgc

import (
	"testing"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/predict"
	"example.com/gclab/heap"
)

func steady(value float64, samples int) (s predict.Sequence) {
	for range samples {
		s.Add(value)
	}
	return s
}

func TestTriggers(t *testing.T) {
	rules := newTriggers(newOptions("zgc", 25), collector.Config{Options: map[string]string{"zgc.collection-interval": "1h"}}, 1000*heap.MiB, 0)
	// Cycles take 90 ms. With the 10 ms to the next check, and twice the rate, 1 MiB/ms needs 200 MiB.
	warm := func(usedMiB heap.Size, mibPerMilli float64, since time.Duration) readings {
		return readings{
			young: usedMiB * heap.MiB, used: usedMiB * heap.MiB, usedAfterLastCycle: 300 * heap.MiB, sinceLastCycle: since,
			allocationRate: steady(mibPerMilli*float64(heap.MiB)/1e6, 10), cycleTime: steady(90e6, 10),
		}
	}
	barelyUsed := warm(951, 1, 0)
	barelyUsed.withinOnePage = true
	for i, c := range []struct {
		readings readings
		want     string
	}{
		{readings{used: 99 * heap.MiB}, ""},
		{readings{used: 101 * heap.MiB}, "Warmup"},
		{readings{used: 299 * heap.MiB, cycleTime: steady(1, 2)}, ""},
		{readings{used: 301 * heap.MiB, cycleTime: steady(1, 2)}, "Warmup"},
		{readings{stalled: true, requested: "System.gc()"}, "Allocation Stall"},
		{readings{requested: "System.gc()"}, "System.gc()"},
		{warm(790, 1, 0), ""},
		{warm(810, 1, 0), "Allocation Rate"},
		{barelyUsed, ""},
		{warm(949, 0, 0), ""},
		{warm(951, 0, 0), "High Usage"},
		{warm(401, 0, 4*time.Second), ""},
		{warm(401, 0, 5*time.Second), "Proactive"},
		{warm(399, 0, 5*time.Second), ""},
		{warm(300, 0, 5*time.Minute), "Proactive"},
		{warm(300, 0, time.Hour), "Timer"},
	} {
		if got := rules.cause(c.readings); got != c.want {
			t.Errorf("case %d: the cause is %q, want %q", i, got, c.want)
		}
	}
}

func TestOnlyPagesThatFreeEnoughAreRelocated(t *testing.T) {
	for _, c := range []struct {
		livePercents []int
		want         int
	}{
		{[]int{10}, 0},
		{[]int{10, 10}, 2},
		{[]int{70, 70, 70}, 0},
		{[]int{70, 5, 70, 5, 70}, 3},
		{[]int{50, 50, 50, 50, 50, 50, 50}, 7},
	} {
		var pages []candidate
		for _, percent := range c.livePercents {
			pages = append(pages, candidate{page: &page{Span: heap.SpanOf(0, granule)}, live: granule.Percent(percent)})
		}
		if got, _ := worthRelocating(pages, 25); len(got) != c.want {
			t.Errorf("of pages %v%% live, %d were chosen, want %d", c.livePercents, len(got), c.want)
		}
	}
}

func TestPageSizes(t *testing.T) {
	for _, c := range []struct {
		capacity, object, page heap.Size
		class                  sizeClass
	}{
		{512 * heap.MiB, 256 * heap.KiB, 2 * heap.MiB, small},
		{512 * heap.MiB, 256*heap.KiB + 8, 16 * heap.MiB, medium},
		{512 * heap.MiB, 2*heap.MiB + 8, 4 * heap.MiB, large},
		{heap.TiB, 4 * heap.MiB, 32 * heap.MiB, medium},
		{100 * heap.MiB, 256*heap.KiB + 8, 2 * heap.MiB, large},
	} {
		if class, size := geometryFor(c.capacity).classify(c.object); class != c.class || size != c.page {
			t.Errorf("%v in a %v heap gets class %d of %v", c.object, c.capacity, class, size)
		}
	}
}

func TestMajorRules(t *testing.T) {
	for i, c := range []struct {
		oldMiB heap.Size
		minors int
		want   string
	}{
		{200, 1000, ""},
		{599, 0, ""},
		{601, 0, "Allocation Rate"},
		// A tenth of each 10 ms minor is owed to old's growth, and a major takes 100 ms.
		{280, 99, ""},
		{280, 102, "Allocation Rate"},
	} {
		rules := majorRules{
			triggers: triggers{capacity: 1000 * heap.MiB}, cycleTime: steady(100e6, 10),
			oldAfterLast: 200 * heap.MiB, usedAfterLast: 200 * heap.MiB,
		}
		u := usage{used: c.oldMiB * heap.MiB, old: c.oldMiB * heap.MiB}
		for range c.minors {
			rules.afterMinor(10*time.Millisecond, u)
		}
		if got := rules.cause(u, time.Second); got != c.want {
			t.Errorf("case %d: the cause is %q, want %q", i, got, c.want)
		}
	}
}

func TestTheTenuringThresholdRisesWhileFewSurvivorsKeepDying(t *testing.T) {
	for name, c := range map[string]struct {
		live [ages]heap.Size
		want age
	}{
		"they keep dying":          {[ages]heap.Size{64, 32, 16, 8}, oldest},
		"they stop dying at three": {[ages]heap.Size{64, 32, 16, 16}, 3},
		"they take too much room":  {[ages]heap.Size{400 * heap.MiB, 100 * heap.MiB, 50 * heap.MiB}, 2},
	} {
		a := newAgeing(heap.GiB, oldest)
		a.threshold(c.live)
		if got := a.threshold(c.live); got != c.want {
			t.Errorf("%s: the threshold is %d, want %d", name, got, c.want)
		}
	}
}
