package experiment

import (
	"testing"
	"time"

	"go.uber.org/atomic"
	"pgregory.net/rapid"

	"example.com/gclab/collector"
	"example.com/gclab/collector/epsilon"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/result"
	"example.com/gclab/sched"
)

// dawdling takes long enough over some operations for each to be an episode.
type dawdling struct{ length time.Duration }

func (d dawdling) Op(i uint64) uint64 {
	for start := time.Now(); i%10 == 0 && time.Since(start) < d.length; {
		continue
	}
	return i
}

func (dawdling) Finish() uint64 { return 0 }

func TestTheLoopsAllocateNothing(t *testing.T) {
	h, err := collector.Start(epsilon.Design(), collector.Config{Heap: 8 * heap.MiB})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	_ = h.Run("test", func(m *mutator.Mutator) error {
		open := &openLoop{m: m, timetable: timetable{100_000, 1, 0}, lane: newLane(&sched.GoPauses{}), seat: sched.Guest(1).BecomeMutator(0, true)}
		for _, l := range []loop{closedLoop{}, open} {
			var expired atomic.Bool
			var done tally
			allocations := testing.AllocsPerRun(10, func() { l.drive(dawdling{3 * result.ShortestDelay}, 0, 1000, &expired, &done) })
			if allocations != 0 || done.operations.Load() != 1000 || done.checksum != 499_500 {
				t.Errorf("%T: %v allocations, giving %+v", l, allocations, &done)
			}
		}
		if open.caughtUp(); len(open.slowest) == 0 {
			t.Error("the open loop recorded no episode")
		}
		return nil
	})
}

func TestADurationsOperationsAreAllPlannedWithinIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := result.Settings{
			Duration: result.Seconds(rapid.IntRange(1, 5000).Draw(t, "ms")) / 1000,
			Rate:     float64(rapid.IntRange(1, 100_000).Draw(t, "rate")), Mutators: rapid.IntRange(1, 100).Draw(t, "mutators"),
		}
		for i := range s.Mutators {
			quota, plan, end := quotaOf(s, i), timetableOf(s, i), s.Duration.Duration()
			if quota > 0 && plan.start(quota-1) > end+1 || plan.start(quota) < end {
				t.Fatalf("mutator %d has %d operations, and the next is planned at %v", i, quota, plan.start(quota))
			}
		}
	})
}

func TestAGapGoesToWhatTookItsTime(t *testing.T) {
	const ms = time.Millisecond
	for name, test := range map[string]struct {
		cpu       time.Duration
		waits     mutator.Waits
		operating bool
		want      causeIndex
	}{
		"busy":                         {10 * ms, mutator.Waits{}, true, inOperation},
		"asleep by its own choice":     {0, mutator.Waits{Blocked: 10 * ms}, true, inOperation},
		"displaced":                    {ms, mutator.Waits{}, true, offCore},
		"interrupted while it waited":  {10 * ms, mutator.Waits{}, false, offCore},
		"moved to a busier thread":     {time.Hour, mutator.Waits{}, true, offCore},
		"leading a pause":              {10 * ms, mutator.Waits{Paused: 9 * ms, Leading: 9 * ms}, true, inPause},
		"displaced after it led one":   {4 * ms, mutator.Waits{Paused: 4 * ms, Leading: 4 * ms}, true, offCore},
		"suspended while it led one":   {2 * ms, mutator.Waits{Paused: 2 * ms, OffCore: 8 * ms}, true, offCore},
		"stalled across a short pause": {0, mutator.Waits{Paused: ms, Stalled: 9 * ms}, true, inStall},
		"waiting for a page":           {0, mutator.Waits{InBarrier: 8 * ms}, true, inBarrier},
	} {
		// The loop had been on its core for 5 ms when a gap of 10 ms began.
		gap := look{}.explain(look{15 * ms, 5*ms + test.cpu, test.waits}, 5*ms, test.operating)
		if got := gap.main(10 * ms); got != test.want {
			t.Errorf("%s: %s, from %v", name, result.Causes()[got], gap)
		}
	}
}

func BenchmarkClosedLoop(b *testing.B) {
	closedLoop{}.drive(idlePart{new(mutator.Mutator)}, 0, uint64(b.N), new(atomic.Bool), &tally{})
}
