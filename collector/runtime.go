package collector

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/sched"
)

// ErrClosed is what ends a mutator that is running, or started, when its runtime has closed.
var ErrClosed = errors.New("the heap is closed")

// Runtime is a running heap with its collector. Its methods are safe for concurrent use.
type Runtime struct {
	env *Env
	// inUse is held for reading by every mutator, so that Close unmaps under none.
	inUse sync.RWMutex
}

// Start builds a heap under the given design. The caller must Close it.
func Start(design Design, config Config) (*Runtime, error) {
	if err := design.Check(config); err != nil {
		return nil, err
	}
	scheduler := cmp.Or(config.Scheduler, sched.Guest(1))
	env := &Env{
		Memory:      &heap.Memory{HugePages: config.HugePages, PreTouch: config.PreTouch, Narrow: design.ReferenceSize(config) < heap.Word},
		Counters:    &metrics.Counters{},
		config:      config,
		scheduler:   scheduler,
		coordinator: safepoint.NewCoordinator(scheduler),
		recorder:    metrics.NewRecorder(config.Sink),
		built:       make(chan struct{}),
	}
	runtime := &Runtime{env: env}
	if !env.coordinator.Guard(func() { env.build(design) }) {
		return nil, runtime.Close()
	}
	return runtime, nil
}

// Run runs program as a new mutator on the calling goroutine, and returns what
// it returns or throws. Mutators may start and end at any time. One that starts
// others waits for them inside [mutator.Mutator.Block].
func (r *Runtime) Run(name string, program func(*mutator.Mutator) error) error {
	if !r.inUse.TryRLock() {
		return r.env.coordinator.Err()
	}
	defer r.inUse.RUnlock()
	return r.env.World.Run(name, func(m *mutator.Mutator) error {
		if r.env.verifier == nil {
			return program(m)
		}
		// A program that stumbles has most likely met damage. The verifier can say what and where.
		ended := false
		defer func() {
			if !ended {
				r.env.Pause(m.Thread(), nil)
			}
		}()
		err := program(m)
		ended = true
		return err
	})
}

// Close ends every mutator at its next safepoint, waits for them and for the
// collector, delivers the last events and releases all memory. It returns the
// failure that ended the heap earlier, if there was one.
func (r *Runtime) Close() error {
	env := r.env
	env.coordinator.Abort(ErrClosed)
	r.inUse.Lock()
	defer r.inUse.Unlock()
	_ = env.goroutines.Wait() // they report through the coordinator
	env.recorder.Flush()
	unmapped := env.Memory.Close()
	if err := env.coordinator.Err(); !errors.Is(err, ErrClosed) {
		return err
	}
	return unmapped
}

// Done is closed when the runtime has closed or failed. A mutator that blocks
// for long should also wait on it, since Close waits for every mutator.
func (r *Runtime) Done() <-chan struct{} { return r.env.coordinator.Context().Done() }

// Err returns why the runtime has closed or failed, or nil.
func (r *Runtime) Err() error { return r.env.coordinator.Err() }

// Flush returns once the sink has seen every event that has ended.
func (r *Runtime) Flush() { r.env.recorder.Flush() }

// Counters returns the heap's running totals. Mutators add their shares when
// they refill a TLAB and when they end.
func (r *Runtime) Counters() *metrics.Counters { return r.env.Counters }

// Used returns the memory that holds objects, live or not, in whole regions or pages.
func (r *Runtime) Used() heap.Size { return r.env.Used() }

// Survey appends the regions, pages or spaces in use. It waits out any pause,
// and takes time in proportion to their number. A closed runtime has none.
func (r *Runtime) Survey(extents []metrics.Extent) []metrics.Extent {
	r.visit("Survey", func(*safepoint.Thread) { extents = r.env.collector.Survey(extents) })
	return extents
}

// Audit has a collector that is an Auditor bring its gauges up to date, in a pause on
// m's behalf. It reports whether the collector is one.
func (r *Runtime) Audit(m *mutator.Mutator) bool {
	auditor, ok := r.env.collector.(Auditor)
	if ok {
		m.Poll()
		r.env.Pause(m.Thread(), auditor.Audit)
	}
	return ok
}

// visit runs body as a running thread that is not a mutator, unless the runtime has closed.
func (r *Runtime) visit(name string, body func(*safepoint.Thread)) {
	if !r.inUse.TryRLock() {
		return
	}
	defer r.inUse.RUnlock()
	var thread safepoint.Thread
	c := r.env.coordinator
	c.Register(&thread, name, nil)
	defer c.Unregister(&thread)
	c.Guard(func() {
		thread.LeaveSafe()
		body(&thread)
	})
}

// TakePeak returns the highest Used since the last call.
func (r *Runtime) TakePeak() heap.Size {
	return heap.Size(r.env.peak.Swap(r.env.used.Load()))
}

// CollectorCPU returns the processor time spent in pauses and by collector
// threads. A busy thread adds its share at the end of each phase.
func (r *Runtime) CollectorCPU() time.Duration { return r.env.cpu.Load() }

// Verifying returns the time spent on verification, which no pause includes.
func (r *Runtime) Verifying() time.Duration { return r.env.verifying.Load() }

// Workers returns how many threads work in a pause, and how many beside the mutators.
func (r *Runtime) Workers() (parallel, concurrent int) {
	return r.env.ParallelWorkers(), r.env.concurrentWorkers
}
