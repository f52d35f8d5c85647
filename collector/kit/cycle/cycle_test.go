package cycle_test

import (
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/gclab/collector"
	"example.com/gclab/collector/epsilon"
	"example.com/gclab/collector/kit/cycle"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// heldDriver is a driver whose every call of CollectIfDue lasts until the test ends it.
type heldDriver struct {
	*cycle.Driver
	t       *testing.T
	asked   chan cycle.Request
	proceed collector.Signal
	again   bool
}

func start(t *testing.T, config cycle.Config) *heldDriver {
	d := &heldDriver{t: t, asked: make(chan cycle.Request, 1), proceed: collector.NewSignal()}
	config.CollectIfDue = func(w *collector.Worker, asked cycle.Request) bool {
		d.asked <- asked
		w.Await(d.proceed)
		return d.again
	}
	design := epsilon.Design()
	design.New = func(env *collector.Env) collector.Collector {
		d.Driver = cycle.Start(env, config)
		return epsilon.Design().New(env)
	}
	runtime, err := collector.Start(design, collector.Config{Heap: 4 * heap.MiB})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := runtime.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

func (d *heldDriver) expectCall(want cycle.Request) {
	d.t.Helper()
	if got := <-d.asked; got != want {
		d.t.Fatalf("the collector was asked for %+v, want %+v", got, want)
	}
}

func (d *heldDriver) endCall(again bool) {
	d.again = again
	d.proceed.Raise()
}

func (d *heldDriver) expectState(wantBusy, wantPending bool) (ended <-chan struct{}) {
	d.t.Helper()
	ended, busy := d.Busy()
	if busy != wantBusy || d.Pending() != wantPending {
		d.t.Fatalf("busy is %t and pending %t, want %t and %t", busy, d.Pending(), wantBusy, wantPending)
	}
	return ended
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func TestRequestsDuringACycleShareTheNext(t *testing.T) {
	d := start(t, cycle.Config{})
	promised := d.expectState(false, false)
	first := d.Ask(mutator.Collection{Cause: "first"})
	d.expectCall(cycle.Request{Cause: "first"})
	if running := d.expectState(true, false); running != first || promised != first {
		t.Error("Busy does not give the end of the cycle that was asked for")
	}

	second := d.Ask(mutator.Collection{Cause: "second"})
	third := d.Ask(mutator.Collection{Cause: "third", LastResort: true})
	fourth := d.Ask(mutator.Collection{Cause: "fourth"})
	d.expectState(true, true)
	if isClosed(first) {
		t.Error("the first request ended before its cycle")
	}
	d.endCall(false)
	d.expectCall(cycle.Request{Cause: "second", ClearSoft: true})
	if !isClosed(first) || isClosed(second) || isClosed(third) || isClosed(fourth) {
		t.Error("the first cycle did not end just the first request")
	}
	d.endCall(false)
	<-second
	<-third
	<-fourth
	d.expectState(false, false)
}

func TestACycleThatNobodyAskedForAnswersNoRequest(t *testing.T) {
	d := start(t, cycle.Config{})
	d.Wake()
	d.expectCall(cycle.Request{})
	d.expectState(false, false)
	ended := d.Ask(mutator.Collection{Cause: "late"})
	d.endCall(false)
	d.expectCall(cycle.Request{Cause: "late"})
	if isClosed(ended) {
		t.Error("the request was answered by a cycle that began before it")
	}
}

func TestTheCollectorsOwnSignalAndItsAnswerEachBringACall(t *testing.T) {
	wake := collector.NewSignal()
	d := start(t, cycle.Config{Wake: wake})
	wake.Raise()
	d.expectCall(cycle.Request{})
	d.endCall(true)
	d.expectCall(cycle.Request{})
}

func TestAnIntervalBringsCallsUnasked(t *testing.T) {
	d := start(t, cycle.Config{Interval: time.Millisecond})
	for range 3 {
		d.expectCall(cycle.Request{})
		d.endCall(false)
	}
}
