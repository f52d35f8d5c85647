package collector_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// With every allocation sampled, the heap profile shows any that a pause made.
func TestPausesAllocateNothingOnGosHeap(t *testing.T) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	for _, design := range []collector.Design{g1.Design(), zgc.Design()} {
		h := collectortest.StartUnverified(t, design, collector.Config{Heap: 12 * heap.MiB, Workers: 2})
		h.Checksum(workload.LRU(), workload.Params{Size: collectortest.Scaled(15_000), Ops: collectortest.Scaled[uint64](200_000), Mutators: 2, Seed: 1})
		h.Checksum(workload.Ring(), workload.Params{Size: 7000, Ops: 30_000, Mutators: 1, Seed: 1})
		h.Do(collectortest.CollectAll)
	}
	runtime.GC()
	runtime.GC()
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*n)
	n, _ = runtime.MemProfile(records, true)
	for _, record := range records[:n] {
		var names []string
		for frames, more := runtime.CallersFrames(record.Stack()), true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			names = append(names, frame.Function)
		}
		stack := strings.Join(names, "\n")
		inPause := strings.Contains(stack, "(*Coordinator).execute\n") || strings.Contains(stack, "(*Gang).help") && !strings.Contains(stack, "(*Env).Go")
		// Go's scheduler keeps a cache of records for goroutines that wait.
		waiting := strings.Contains(stack, "Await") || strings.Contains(stack, "(*Mutex).lockSlow")
		if inPause && !waiting && !strings.Contains(stack, "/verify.") && !strings.Contains(stack, "(*Env).build") {
			t.Errorf("%d allocations in a pause:\n%s", record.AllocObjects, stack)
		}
	}
}

func TestCloseEndsRunningMutatorsAndRefusesNewOnes(t *testing.T) {
	rt, err := collector.Start(zgc.Design(), collector.Config{Heap: 8 * heap.MiB})
	if err != nil {
		t.Fatal(err)
	}
	running, ended := make(chan struct{}), make(chan error)
	go func() {
		ended <- rt.Run("endless", func(m *mutator.Mutator) error {
			for close(running); ; {
				collectortest.Churn(m, heap.MiB)
			}
		})
	}()
	<-running
	if err := rt.Close(); err != nil {
		t.Error(err)
	}
	late := rt.Run("late", func(*mutator.Mutator) error { return nil })
	if err := <-ended; !errors.Is(err, collector.ErrClosed) || !errors.Is(late, collector.ErrClosed) {
		t.Errorf("the mutators ended with %v and %v", err, late)
	}
}

// slowVerifier takes at least its own length over each check.
type slowVerifier time.Duration

func (v slowVerifier) BeforePause() error { time.Sleep(time.Duration(v)); return nil }
func (v slowVerifier) AfterPause() error  { return v.BeforePause() }

func TestNowLeavesOutVerificationAndNothingElse(t *testing.T) {
	const check, work = 20 * time.Millisecond, 5 * time.Millisecond
	var env *collector.Env
	h := collectortest.StartUnverified(t, g1.Design(), collector.Config{
		Heap: 8 * heap.MiB,
		Verify: func(e *collector.Env, _ collector.Inspector) collector.Verifier {
			env = e
			return slowVerifier(check)
		},
	})
	h.Do(func(m *mutator.Mutator) {
		wallStart := time.Now()
		start := env.Now()
		env.Pause(m.Thread(), func(*collector.Pause) { time.Sleep(work) })
		counted := env.Now().Sub(start)
		wall := time.Since(wallStart)
		h.Expect(work <= counted && counted <= wall-2*check, "%v of %v was counted, with %v of work between two checks of %v", counted, wall, work, check)
	})
}

func TestAPauseLeavesOutVerification(t *testing.T) {
	const check = 20 * time.Millisecond
	h := collectortest.StartUnverified(t, zgc.Design(), collector.Config{
		Heap: 8 * heap.MiB, Verify: func(*collector.Env, collector.Inspector) collector.Verifier { return slowVerifier(check) },
	})
	start := time.Now()
	h.Do(func(m *mutator.Mutator) { m.Collect(mutator.Cycle) })
	wall, pauses := time.Since(start), h.Events(metrics.Pause)
	var paused time.Duration
	for _, e := range pauses {
		paused += e.Duration
	}
	if checks := 2*len(pauses) + len(h.Design.Phases); len(pauses) != len(h.Design.Pauses) || paused > wall-time.Duration(checks)*check {
		t.Errorf("%d pauses took %v of %v, with %d checks of %v", len(pauses), paused, wall, checks, check)
	}
}
