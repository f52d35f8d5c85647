package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/atomic"
	"golang.org/x/sync/errgroup"

	"example.com/gclab/collector"
	"example.com/gclab/mutator"
	"example.com/gclab/sched"
	"example.com/gclab/workload"
)

// Run does one run in this process, among its other goroutines and under Go's scheduler,
// which adds delays of its own to an open loop. The observer may be nil.
//
// If ctx ends first, Run returns a partial result and [ErrInterrupted]. With
// any other error there is no result.
func (c Catalog) Run(ctx context.Context, spec Spec, observer Observer) (*Result, error) {
	if spec.Cores != 0 {
		return nil, errors.New("only a run that has its process to itself can keep to some cores: use RunAlone or a Process")
	}
	return c.run(ctx, spec, observer, false, nil)
}

// RunAlone is Run for a process that has nothing else to do meanwhile. It
// gives the run's threads their cores, as [sched.Dedicate] describes.
func (c Catalog) RunAlone(ctx context.Context, spec Spec, observer Observer) (*Result, error) {
	return c.run(ctx, spec, observer, true, nil)
}

// run tells placed, if that is set, which cores the mutators own.
func (c Catalog) run(ctx context.Context, spec Spec, observer Observer, alone bool, placed func(own []sched.Core)) (*Result, error) {
	design, w, err := c.resolve(spec)
	if err != nil {
		return nil, err
	}
	spec.Collector, spec.Workload = design.Name, w.Name
	scheduler := sched.Guest(spec.Mutators)
	if alone {
		scheduler = sched.Dedicate(spec.Cores, spec.Mutators)
	}
	defer scheduler.Release()
	r := &run{spec: spec, scheduler: scheduler, timed: &timedPart{observer: observer}, tallies: make([]tally, spec.Mutators)}
	r.parts = make([]workload.Part, spec.Mutators)
	r.heapMap.Spaces = design.Spaces
	config := spec.config()
	config.Sink, config.Scheduler = r.timed.record, scheduler
	if r.heap, err = collector.Start(design, config); err != nil {
		return nil, err
	}
	if placed != nil && len(scheduler.Own()) > 0 {
		placed(scheduler.Own())
	}
	if spec.Rate > 0 {
		r.latencies = newLatencyLog(spec.Mutators, r.timed)
	}
	err = r.execute(ctx, w)
	result := r.result(design, err != nil) // an observer is owed the totals of a failed run too
	if errors.Is(err, collector.ErrClosed) {
		return result, ErrInterrupted
	}
	if err != nil && collector.Corrupts(spec.Inject) && KindOf(err) == OtherFailure {
		return nil, &Failure{Kind: Corruption, Message: "the program stumbled on a damaged heap: " + err.Error()}
	}
	if err != nil {
		return nil, err
	}
	if w.Figures != nil {
		result.Figures = w.Figures(r.parts)
	}
	return result, nil
}

// run is one run in progress.
type run struct {
	spec      Spec
	scheduler *sched.Scheduler
	heap      *collector.Runtime
	timed     *timedPart
	latencies *latencyLog // nil in a closed loop
	tallies   []tally
	parts     []workload.Part
	// heapMap and spaces, the last survey, are the watcher's.
	heapMap HeapMap
	spaces  map[string]Occupancy
	// start and stop stand on either side of the timed part.
	start, stop *gate
}

// execute runs the mutators and closes the heap. Closing is also how a failure
// or an interrupt ends them: each unwinds at its next safepoint, in any part.
func (r *run) execute(ctx context.Context, w workload.Workload) error {
	r.start = newGate(r.spec.Mutators, func() { r.timed.begin(r.heap, r.spec.timeLimit()) })
	r.stop = newGate(r.spec.Mutators, func() { r.timed.end(r.heap) })

	mutators, ctx := errgroup.WithContext(ctx)
	var helpers errgroup.Group
	helpers.Go(func() error {
		<-ctx.Done()
		r.timed.end(r.heap)
		return r.heap.Close()
	})
	helpers.Go(func() error {
		r.watch(ctx)
		return nil
	})
	mutators.Go(func() error {
		program, err := r.prepare(w)
		if err != nil {
			return err
		}
		for i := range r.spec.Mutators {
			mutators.Go(func() error { return r.mutate(i, program) })
		}
		return nil
	})
	err := mutators.Wait()
	return cmp.Or(helpers.Wait(), err)
}

func (r *run) prepare(w workload.Workload) (program workload.Program, err error) {
	err = r.heap.Run("set-up", func(m *mutator.Mutator) error {
		program = w.Prepare(m, r.spec.Size)
		return nil
	})
	return program, err
}

// MutatorName returns what events call a run's mutator i.
func MutatorName(i int) string { return fmt.Sprintf("mutator %d", i) }

// mutate is the whole life of mutator i.
func (r *run) mutate(i int, program workload.Program) error {
	seat := r.scheduler.BecomeMutator(i, r.spec.Rate > 0)
	return r.heap.Run(MutatorName(i), func(m *mutator.Mutator) error {
		part := program(m, workload.NewRandom(r.spec.Seed+uint64(i)))
		r.parts[i] = part
		tally, loop := &r.tallies[i], r.loop(m, i, seat)
		warm := loop.warmUp(part, r.spec.WarmUp)
		r.start.pass(m, r.heap.Done())
		endFaults := r.injectFaults(m, i)
		loop.drive(part, r.spec.WarmUp, r.spec.quota(i), &r.timed.expired, tally)
		endFaults()
		r.stop.pass(m, r.heap.Done())
		if i == 0 {
			r.timed.audit(r.heap, m)
		}
		tally.checksum += warm + part.Finish()
		return nil
	})
}

func (r *run) loop(m *mutator.Mutator, i int, seat *sched.Seat) loop {
	if r.latencies == nil {
		return closedLoop{}
	}
	return &openLoop{
		m: m, timetable: r.spec.timetable(i), lane: r.latencies.lanes[i], closed: r.heap.Done(), seat: seat,
		alarm: time.NewTimer(maxDuration),
	}
}

func (r *run) result(design collector.Design, partial bool) *Result {
	result := &Result{
		Format: Format, Spec: r.spec, Partial: partial,
		OptionsInForce: map[string]string{}, Build: ThisBuild(), Machine: thisMachine(r.scheduler.Cores()),
		Placement: r.scheduler.Placement(), ReferenceBytes: design.ReferenceSize(r.spec.config()),
	}
	result.ParallelWorkers, result.ConcurrentWorkers = r.heap.Workers()
	for _, option := range design.Settings() {
		result.OptionsInForce[option.Name()] = cmp.Or(r.spec.Options[option.Name()], option.Default())
	}
	if !r.timed.began() {
		return result
	}
	totals := r.sample(r.timed.last)
	r.timed.report(result, totals)
	if len(r.heapMap.Frames) > 0 {
		result.HeapMap = &HeapMap{Spaces: r.heapMap.Spaces, Frames: r.heapMap.Frames}
	}
	var checksum uint64
	for i := range r.tallies {
		checksum += r.tallies[i].checksum
		result.MutatorOperations = append(result.MutatorOperations, r.tallies[i].operations.Load())
	}
	result.Throughput = float64(result.Operations) / float64(result.Seconds)
	if r.latencies != nil {
		r.latencies.flush(totals.At)
		result.Latency = NewLatency(r.latencies.all)
		r.latencies.explain(result, r.timed.first.at)
	}
	r.timed.tell(func(o Observer) { o.Sample(totals) })
	if !partial {
		result.Checksum = fmt.Sprintf("%016x", checksum)
		for i, done := range result.MutatorOperations {
			if r.latencies != nil {
				result.Missed += r.spec.quota(i) - done
			}
		}
	}
	return result
}

// gate holds mutators until all have come.
type gate struct {
	missing atomic.Int64
	opening func()
	open    chan struct{}
}

func newGate(mutators int, opening func()) *gate {
	g := &gate{opening: opening, open: make(chan struct{})}
	g.missing.Store(int64(mutators))
	return g
}

// pass waits for the others. The last to come opens the gate while it is
// running, so that neither end of the timed part falls inside a pause's work.
func (g *gate) pass(m *mutator.Mutator, closed <-chan struct{}) {
	m.FlushCounters()
	if g.missing.Dec() == 0 {
		g.opening()
		close(g.open)
		return
	}
	m.Block(func() {
		select {
		case <-g.open:
		case <-closed: // the mutator unwinds as it leaves Block
		}
	})
}
