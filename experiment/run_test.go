package experiment_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/result"
)

func TestBothLoopsGiveJavasChecksum(t *testing.T) {
	for _, collector := range []string{"g1", "zgc"} {
		for _, rate := range []float64{0, 2e6} {
			s := spec(collector, "exchange", 5000, 100_000, 3)
			s.Rate = rate
			r, err := catalog().Run(t.Context(), s, nil)
			if err != nil {
				t.Fatal(err)
			}
			if r.Checksum != "a8c5047b74318d1a" || r.Operations != 300_000 {
				t.Errorf("%s at rate %v: checksum %s after %d operations", collector, rate, r.Checksum, r.Operations)
			}
			if measured := r.Latency != nil; measured != (rate > 0) {
				t.Errorf("%s at rate %v: latency is %+v", collector, rate, r.Latency)
			}
		}
	}
}

func TestOnlyTheTimedPartCounts(t *testing.T) {
	allocateAndCollect := func(m *mutator.Mutator) {
		m.NewByteArray(int(8 * heap.MiB))
		collect(m)
	}
	s := script{setUp: allocateAndCollect, finish: allocateAndCollect, op: func(m *mutator.Mutator, _ uint64) { collect(m) }}
	r, err := s.run(t.Context(), nil, func(s *result.Spec) { s.Ops = 3 })
	if err != nil {
		t.Fatal(err)
	}
	var full int
	var total time.Duration
	for _, e := range r.Events.Of(metrics.Pause) {
		total += e.Duration
		if e.Name == "Pause Full" {
			full++
		}
		if result.Elapsed(e.Start) < 0 || e.End().After(r.Seconds.Moment()) {
			t.Errorf("%+v is outside the timed %v", e, r.Seconds)
		}
	}
	if full != 3 || r.Pauses.Total.Duration() != total {
		t.Errorf("%d full pauses, want 3; the summary has %v and the events %v", full, r.Pauses.Total, total)
	}
	if allocated, counted := r.Counters["allocated_bytes"]; !counted || allocated != 0 || r.PeakHeap >= 8*heap.MiB {
		t.Errorf("the timed part allocates nothing, but has %d bytes allocated and a peak of %v", allocated, r.PeakHeap)
	}
}

func TestNoMutatorBeginsAPartEarly(t *testing.T) {
	const mutators, ops = 5, 100
	var ready, done, early atomic.Int64
	s := script{
		setUp: func(*mutator.Mutator) { ready.Inc() },
		op: func(*mutator.Mutator, uint64) {
			early.Add(mutators - ready.Load())
			done.Inc()
		},
		finish: func(*mutator.Mutator) { early.Add(mutators*ops - done.Load()) },
	}
	if _, err := s.run(t.Context(), nil, func(s *result.Spec) { s.Mutators, s.Ops = mutators, ops }); err != nil || early.Load() != 0 {
		t.Errorf("error %v; %d early steps", err, early.Load())
	}
}

func TestAFreezeCountsAgainstEveryOperationThatItHeldUp(t *testing.T) {
	s := script{op: func(_ *mutator.Mutator, i uint64) {
		if i == 10 {
			time.Sleep(200 * time.Millisecond)
		}
	}}
	r, err := s.run(t.Context(), nil, func(s *result.Spec) { s.Ops, s.Rate = 190, 1000 })
	if err != nil {
		t.Fatal(err)
	}
	// Operation 10+n is at least 200-n ms late. Timed from its actual start, only one would be slow.
	if l := r.Latency; l.Count != 190 || l.P50 < 0.1 || l.Max < 0.2 {
		t.Errorf("latency is %+v", l.Summary)
	}
}

func TestADurationEndsEitherLoop(t *testing.T) {
	closed, err := script{}.run(t.Context(), nil, func(s *result.Spec) { s.Ops, s.Duration = 0, 0.05 })
	if err != nil || closed.Seconds < 0.05 || closed.Partial {
		t.Fatalf("closed loop: %+v, %v", closed, err)
	}
	// One core or many, this rate is beyond reach.
	overloaded, err := script{}.run(t.Context(), nil, func(s *result.Spec) { s.Ops, s.Duration, s.Rate = 0, 10e-3, 1e9 })
	if err != nil || overloaded.Operations+overloaded.Missed != 1e7 {
		t.Fatalf("open loop: %+v, %v", overloaded, err)
	}
	if result.NewPool([]*result.Result{overloaded}).Sustained() {
		t.Error("a billion operations a second counts as sustained")
	}
}

func TestAnOpenLoopNeverRunsAhead(t *testing.T) {
	r, err := script{}.run(t.Context(), nil, func(s *result.Spec) { s.Ops, s.Mutators, s.Rate = 5, 4, 200 })
	if err != nil || r.Seconds < 0.1 {
		t.Errorf("20 operations at 200 a second: %+v, %v", r, err)
	}
}

func TestAnInterruptEndsEveryPart(t *testing.T) {
	for part, timed := range map[string]bool{"set-up": false, "timed": true, "finish": true} {
		ctx, interrupt := context.WithCancel(t.Context())
		var arrivals atomic.Int32
		// The first mutator goes on to wait at a gate; the second never gets there.
		hang := func(m *mutator.Mutator) {
			if arrivals.Inc() == 2 {
				for interrupt(); ; {
					m.Poll()
				}
			}
		}
		s := map[string]script{
			"set-up": {setUp: hang}, "finish": {finish: hang},
			"timed": {op: func(m *mutator.Mutator, _ uint64) { hang(m) }},
		}[part]
		r, err := s.run(ctx, nil, func(s *result.Spec) { s.Mutators = 2 })
		interrupt()
		if !errors.Is(err, experiment.ErrInterrupted) || !r.Partial || r.Checksum != "" || r.Measured() != timed {
			t.Fatalf("%s: %+v, %v", part, r, err)
		}
		text, err := json.Marshal(r)
		if err != nil || strings.Contains(string(text), `"pauses"`) != timed || strings.Contains(string(text), `"checksum"`) {
			t.Errorf("%s: %s, %v", part, text, err)
		}
	}
}

func TestAnObserverIsGivenLatenciesAsTheRunGoes(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	w := &witness{onLatencies: interrupt}
	s := script{op: func(m *mutator.Mutator, i uint64) {
		if i == 0 {
			collect(m)
		}
	}}
	r, err := s.run(ctx, w, func(s *result.Spec) { s.Ops, s.Duration, s.Rate, s.Mutators = 0, 3600, 5000, 2 })
	if !errors.Is(err, experiment.ErrInterrupted) || r.Operations == 0 {
		t.Fatalf("%+v, %v", r, err)
	}
	w.mustHaveSeen(t, r)
}

func TestOneMutatorsFailureEndsTheOthers(t *testing.T) {
	for kind, fail := range map[result.FailureKind]func(*mutator.Mutator){
		result.OutOfMemory:  func(m *mutator.Mutator) { m.NewByteArray(int(heap.GiB)) },
		result.OtherFailure: func(*mutator.Mutator) { panic("a bug") },
	} {
		var arrivals atomic.Int32
		s := script{op: func(m *mutator.Mutator, _ uint64) {
			if arrivals.Inc() == 1 {
				fail(m)
			}
		}}
		r, err := s.run(t.Context(), nil, func(s *result.Spec) { s.Mutators, s.Ops = 2, experiment.MaxOps })
		if r != nil || err == nil || experiment.KindOf(err) != kind {
			t.Errorf("want %s, got %+v, %v", kind, r, err)
		}
	}
}

func TestCheckNamesTheCause(t *testing.T) {
	for want, spoil := range map[string]func(*result.Spec){
		`the nearest is "zgc"`:   func(s *result.Spec) { s.Collector = "ZCG" },
		`the nearest is "trees"`: func(s *result.Spec) { s.Workload = "tree" },
		"a size of 0":            func(s *result.Spec) { s.Size = 0 },
		"1025 mutators":          func(s *result.Spec) { s.Mutators = 1025 },
		"either":                 func(s *result.Spec) { s.Duration = 1 },
		"ops is out of range":    func(s *result.Spec) { s.Ops = experiment.MaxOps + 1 },
		"a duration of -1s":      func(s *result.Spec) { s.Ops, s.Duration = 0, -1 },
		"a rate of NaN":          func(s *result.Spec) { s.Rate = math.NaN() },
		"would take over 24h":    func(s *result.Spec) { s.Ops, s.Rate = 100_000, 1 },
		"a heap of 1KiB":         func(s *result.Spec) { s.Heap = heap.KiB },
		"257 GC workers":         func(s *result.Spec) { s.Workers = 257 },
		"g1.pause-goal":          func(s *result.Spec) { s.Options = map[string]string{"g1.pause-goal": "20"} },
	} {
		s := spec("g1", "lru", 10, 10, 1)
		spoil(&s)
		if err := catalog().Check(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
