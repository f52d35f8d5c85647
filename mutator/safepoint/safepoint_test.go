package safepoint_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"

	"go.uber.org/atomic"

	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/sched"
)

// run makes the calling goroutine a running thread for the length of body.
func run(c *safepoint.Coordinator, t *safepoint.Thread, name string, body func()) bool {
	c.Register(t, name, nil)
	defer c.Unregister(t)
	return c.Guard(func() {
		t.LeaveSafe()
		body()
	})
}

func TestStopsAndHandshakesExcludeRunningThreads(t *testing.T) {
	const count, rounds = 6, 2000
	c := safepoint.NewCoordinator(sched.Guest(1))
	threads := make([]*safepoint.Thread, count)
	for i := range threads {
		threads[i] = &safepoint.Thread{}
		c.Register(threads[i], fmt.Sprint(i), nil)
	}
	var busy [count]atomic.Bool
	var stops, greetings atomic.Int64
	stopped := func() {
		stops.Inc()
		for j := range busy {
			if busy[j].Load() {
				t.Errorf("thread %d ran during a stop", j)
			}
		}
	}
	greet := func(j int) {
		if greetings.Inc(); busy[j].Load() {
			t.Errorf("thread %d ran during its handshake", j)
		}
	}
	var wg sync.WaitGroup
	for i, self := range threads {
		wg.Go(func() {
			defer c.Unregister(self)
			self.LeaveSafe()
			for round := range rounds {
				busy[i].Store(true)
				runtime.Gosched()
				busy[i].Store(false)
				switch (round + i) % 20 {
				case 0:
					self.TryStop(stopped)
				case 1:
					self.Handshake(threads, greet)
				case 2:
					self.EnterSafe()
					self.LeaveSafe()
				default:
					if self.Armed() {
						self.Yield()
					}
				}
			}
		})
	}
	wg.Wait()
	if want := int64(count * rounds / 20 * count); stops.Load() == 0 || greetings.Load() != want {
		t.Errorf("%d stops and %d handshake callbacks, want some and %d", stops.Load(), greetings.Load(), want)
	}
}

func TestASecondRequestWaitsOutTheFirstAndNamesTheStraggler(t *testing.T) {
	c := safepoint.NewCoordinator(sched.Guest(1))
	var first, second safepoint.Thread
	running, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		run(c, &second, "late", func() {
			close(running)
			for !second.Armed() {
				runtime.Gosched()
			}
			if _, ran := second.TryStop(func() { t.Error("both requests were carried out") }); ran {
				t.Error("the second request reported success")
			}
		})
	}()
	<-running
	run(c, &first, "first", func() {
		timing, ran := first.TryStop(func() {})
		ordered := !timing.Reached.Before(timing.Requested) && !timing.Released.Before(timing.Reached)
		if !ran || timing.Straggler != "late" || !ordered {
			t.Errorf("ran=%t with %+v", ran, timing)
		}
	})
	<-ended
}

func TestAPanicInAStopUnwindsEveryThread(t *testing.T) {
	c := safepoint.NewCoordinator(sched.Guest(1))
	broken := errors.New("broken")
	completed := make([]bool, 4)
	var wg sync.WaitGroup
	for i := range completed {
		wg.Go(func() {
			var self safepoint.Thread
			completed[i] = run(c, &self, "", func() {
				for {
					self.TryStop(func() { panic(broken) })
				}
			})
		})
	}
	wg.Wait()
	if slices.Contains(completed, true) || !errors.Is(c.Err(), broken) {
		t.Errorf("completed %v with %v", completed, c.Err())
	}
}
