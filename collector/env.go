package collector

import (
	"context"
	"sync"
	"time"

	"go.uber.org/atomic"
	"golang.org/x/sync/errgroup"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/sched"
)

// Env is everything that a collector is given.
type Env struct {
	World    *mutator.World
	Memory   *heap.Memory
	Counters *metrics.Counters
	// Jitter and Refusals are injected faults, which a collector passes on to the kit.
	Jitter   *Jitter
	Refusals *Refusals

	config      Config
	collector   Collector
	scheduler   *sched.Scheduler
	coordinator *safepoint.Coordinator
	recorder    *metrics.Recorder
	verifier    Verifier
	goroutines  errgroup.Group
	// built is closed once the collector exists, and its goroutines may begin.
	built chan struct{}

	pauseGang         *Gang
	pauseLeader       Worker
	concurrentWorkers int
	// workers are all the collector's threads.
	workersMu sync.Mutex
	workers   []*Worker

	breakpoints breakpoints
	overhead    overhead
	cpu         atomic.Duration
	verifying   atomic.Duration
	collections atomic.Int64
	used, peak  atomic.Uint64

	skippedBarrier string
	slowMark       time.Duration

	softMilliseconds heap.Milliseconds
	// occupied is what the last collection left in use.
	occupied        atomic.Uint64
	reportsOccupied atomic.Bool
}

// maxPauseTasks is how many parallel tasks of one pause are timed worker by worker.
const maxPauseTasks = 16

// defaultLargestTLAB is small enough for a region, a page or a block of any usual size.
const defaultLargestTLAB = 32 * heap.KiB

// handleShare is how many bytes of heap there are for each global root of a kind.
const handleShare = 16

func (e *Env) build(design Design) {
	e.injectFaults()
	if Corrupts(e.config.Inject) {
		design.Tests = 0 // specialised code could not leave the barrier out
	}
	e.World = mutator.NewWorld(mutator.Config{
		Tests: design.Tests, Budget: mutator.TLABBudget{Eden: e.config.Heap, Largest: defaultLargestTLAB},
		Coordinator: e.coordinator, Memory: e.Memory, Counters: e.Counters, Go: e.spawn,
		StackSlots: stackSlots.In(e.config), Handles: int(e.config.Heap / handleShare),
		MetadataSize: metadataSize.In(e.config), MetadataLimit: metadataLimit.In(e.config),
	})
	e.softMilliseconds = heap.Milliseconds(softMilliseconds.In(e.config))
	if design.SingleThreaded {
		e.config.Workers = 1
	}
	e.pauseLeader = Worker{env: e, shifts: make([]metrics.Shift, 0, maxPauseTasks*e.ParallelWorkers())}
	e.workers = append(e.workers, &e.pauseLeader)
	e.pauseGang = e.newPauseGang(e.ParallelWorkers())
	e.overhead.since = time.Now()
	// The first use of a meter makes Go start a thread, which no pause should pay for.
	e.pauseLeader.startMeter()
	e.pauseLeader.stopMeter()
	for _, counter := range [...]Common{CardsDirtied, HealedSlots, RelocatedObjects, RelocatedBytes} {
		counter.In(e)
	}
	e.collector = design.New(e)
	e.World.SetBackend(e.collector)
	if interval := collectEvery.Injected(e.config); interval > 0 {
		e.World.SetBackend(&periodicBackend{Backend: e.collector, interval: interval})
	}
	if e.config.Verify != nil {
		e.verifier = e.config.Verify(e, e.collector)
	}
	e.spawn(func() { e.recorder.Drain(e.coordinator.Context()) })
	context.AfterFunc(e.coordinator.Context(), e.wakeWorkers)
	e.guardMachine()
	e.scheduler.Arrange(len(e.workers), max(e.concurrentWorkers, min(1, len(e.workers)-e.ParallelWorkers())))
	close(e.built)
}

func (e *Env) spawn(body func()) {
	e.goroutines.Go(func() error {
		select {
		case <-e.built:
			e.coordinator.Guard(body)
		case <-e.coordinator.Context().Done():
		}
		return nil
	})
}

// Config returns how the user set the heap up.
func (e *Env) Config() Config { return e.config }

// Cores returns the number of processors that the heap may use.
func (e *Env) Cores() int { return e.scheduler.Cores() }

// ParallelWorkers returns the number of threads that [Pause.Parallel] uses.
// HotSpot's default is one for each core up to eight, and five for every eight beyond.
func (e *Env) ParallelWorkers() int {
	if e.pauseGang != nil {
		return e.pauseGang.Size()
	}
	if e.config.Workers > 0 {
		return e.config.Workers
	}
	cores := e.Cores()
	return min(cores, 8+(cores-8)*5/8)
}

// SetUsed reports how much memory holds objects. Calls must not overlap.
func (e *Env) SetUsed(size heap.Size) {
	e.used.Store(uint64(size))
	if uint64(size) > e.peak.Load() {
		e.peak.Store(uint64(size))
	}
}

// Used returns what SetUsed last reported.
func (e *Env) Used() heap.Size { return heap.Size(e.used.Load()) }

// Collected reports how much memory a collection that has just ended left unavailable. Until
// a collector first calls it, that is Used at the end of each pause that retires the TLABs.
func (e *Env) Collected(occupied heap.Size) {
	e.reportsOccupied.Store(true)
	e.occupied.Store(uint64(occupied))
}

// endPause does the duties that a collector has left to its environment.
func (e *Env) endPause() {
	if e.World.EndPause() && !e.reportsOccupied.Load() {
		e.occupied.Store(e.used.Load())
	}
}

// SoftReferenceAge returns how long an unused soft reference is kept. It
// shrinks with the free memory, so the least recently used go first.
func (e *Env) SoftReferenceAge() heap.Milliseconds {
	free := e.config.Heap.Minus(heap.Size(e.occupied.Load()))
	return heap.Milliseconds(free/heap.MiB) * e.softMilliseconds
}

// Freed tells the environment that s holds no objects any more. Under
// verification it is poisoned, so that a stale reference cannot go unnoticed.
func (e *Env) Freed(s heap.Span) {
	if e.verifier != nil {
		s.Poison()
	}
}
