package collector

import (
	"runtime"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
)

// Faults that whoever runs the program injects, with [Runtime.Freeze] and [safepoint.Thread.PollLate].
var (
	Freeze = DurationOption("freeze", 0, 0, time.Minute,
		"One pause this long, one second into the timed part")
	LatePoll = DurationOption("late-poll", 0, 0, time.Minute,
		"The last mutator comes this late to every pause")
)

var (
	slowMark = DurationOption("slow-mark", 0, 0, time.Minute,
		"Concurrent marking takes this much longer")
	evacuationFailure = IntOption("evacuation-failure", 0, 0, 1<<30,
		"Every Nth request for memory to copy into is refused")
	skipBarrier = ChoiceOption("skip-barrier",
		"Mutators leave out a barrier: satb, card or load. This corrupts the heap", "none", "satb", "card", "load")
	collectEvery = SizeOption("collect-every", 0, 0, heap.TiB,
		"A young collection, or the nearest, each time this much has been allocated")
	yieldSeed = IntOption("yield", 0, 0, 1<<62,
		"Threads yield at random, from this seed, inside the race windows of lock-free protocols")
)

// Faults returns what can go in [Config.Inject]. None costs a mutator's fast paths anything.
func Faults() []Setting {
	return []Setting{Freeze, LatePoll, slowMark, evacuationFailure, skipBarrier, collectEvery, yieldSeed}
}

// Corrupts reports whether the faults, as in [Config.Inject], will damage the heap.
func Corrupts(inject map[string]string) bool {
	return skipBarrier.Injected(Config{Inject: inject}) != "none"
}

// Injected returns a fault's value in a config that has passed Check.
func (o Option[T]) Injected(config Config) T { return o.In(Config{Options: config.Inject}) }

// Freeze stops the world for the given time, as a pause named "Pause Freeze".
func (r *Runtime) Freeze(length time.Duration) {
	r.visit("Freeze", func(thread *safepoint.Thread) {
		r.env.Pause(thread, func(p *Pause) {
			p.Name, p.Cause = "Pause Freeze", Injected
			p.Leader().AwaitOr(nil, time.After(length))
		})
	})
}

func (e *Env) withFaults(plan barrier.Plan) barrier.Plan {
	switch e.skippedBarrier {
	case "satb":
		plan.StoreBad, plan.SlotBits, plan.ObjectBits = 0, heap.SlotBitmap{}, heap.Bitmap{}
	case "card":
		plan.Crossing, plan.Marked, plan.AfterEveryStore = 0, barrier.CardTable{}, false
		plan.StoreBad &^= barrier.Always &^ barrier.Any
	case "load":
		plan.LoadBad, plan.Regions = 0, barrier.RegionTable{}
	}
	return plan
}

// Jitter widens race windows, which two cores would seldom hit. A nil Jitter does nothing.
type Jitter struct{ state atomic.Uint64 }

// Window marks a place where another thread's step would matter.
func (j *Jitter) Window() {
	if j != nil {
		j.yield()
	}
}

func (j *Jitter) yield() {
	draw := j.state.Add(0x9E3779B97F4A7C15)
	switch draw = (draw ^ draw>>31) * 0xBF58476D1CE4E5B9 >> 52; {
	case draw == 0:
		time.Sleep(time.Microsecond)
	case draw < 1<<7:
		runtime.Gosched()
	}
}

// Refusals makes requests for memory to copy into fail. A nil Refusals refuses none.
type Refusals struct {
	every    uint64
	requests atomic.Uint64
}

// Next reports whether this request is to be refused.
func (r *Refusals) Next() bool { return r != nil && r.requests.Inc()%r.every == 0 }

// injectFaults sets up what the collector and the environment inject.
func (e *Env) injectFaults() {
	e.skippedBarrier, e.slowMark = skipBarrier.Injected(e.config), slowMark.Injected(e.config)
	if seed := yieldSeed.Injected(e.config); seed > 0 {
		e.Jitter = &Jitter{}
		e.Jitter.state.Store(uint64(seed))
	}
	if every := evacuationFailure.Injected(e.config); every > 0 {
		e.Refusals = &Refusals{every: uint64(every)}
	}
}

// periodicBackend collects whenever enough has been allocated.
type periodicBackend struct {
	mutator.Backend
	interval  heap.Size
	allocated atomic.Uint64
}

func (r *periodicBackend) Allocate(m *mutator.Mutator, request mutator.Request) (heap.Span, error) {
	request.Want = max(request.Min, min(request.Want, r.interval.AlignUp(heap.Word)))
	if after := heap.Size(r.allocated.Add(uint64(request.Want))); after/r.interval != (after-request.Want)/r.interval {
		r.Collect(m, mutator.Collection{Scope: mutator.Young, Cause: Injected})
	}
	return r.Backend.Allocate(m, request)
}
