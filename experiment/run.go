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
	"example.com/gclab/result"
	"example.com/gclab/sched"
	"example.com/gclab/workload"
)

// Run does one run in this process, among its other goroutines and under Go's scheduler,
// which adds delays of its own to an open loop. The observer may be nil.
//
// If ctx ends first, Run returns a partial result and [ErrInterrupted]. With
// any other error there is no result.
func (c Catalog) Run(ctx context.Context, spec result.Spec, observer result.Observer) (*result.Result, error) {
	if spec.Cores != 0 {
		return nil, errors.New("only a run that has its process to itself can keep to some cores: use RunAlone or a Process")
	}
	return c.run(ctx, spec, observer, false, nil)
}

// RunAlone is Run for a process that has nothing else to do meanwhile. It
// gives the run's threads their cores, as [sched.Dedicate] describes.
func (c Catalog) RunAlone(ctx context.Context, spec result.Spec, observer result.Observer) (*result.Result, error) {
	return c.run(ctx, spec, observer, true, nil)
}

// run tells placed, if that is set, which cores the mutators own.
func (c Catalog) run(ctx context.Context, spec result.Spec, observer result.Observer, alone bool, placed func(own []sched.Core)) (*result.Result, error) {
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
	config := configOf(spec.Settings)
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
	measured := r.result(design, err != nil) // an observer is owed the totals of a failed run too
	if errors.Is(err, collector.ErrClosed) {
		return measured, ErrInterrupted
	}
	if err != nil && collector.Corrupts(spec.Inject) && KindOf(err) == result.OtherFailure {
		return nil, &result.Failure{Kind: result.Corruption, Message: "the program stumbled on a damaged heap: " + err.Error()}
	}
	if err != nil {
		return nil, err
	}
	if w.Figures != nil {
		measured.Figures = savedFigures(w.Figures(r.parts))
	}
	return measured, nil
}

// run is one run in progress.
type run struct {
	spec      result.Spec
	scheduler *sched.Scheduler
	heap      *collector.Runtime
	timed     *timedPart
	latencies *latencyLog // nil in a closed loop
	tallies   []tally
	parts     []workload.Part
	// heapMap and spaces, the last survey, are the watcher's.
	heapMap result.HeapMap
	spaces  map[string]result.Occupancy
	// start and stop stand on either side of the timed part.
	start, stop *gate
}

// execute runs the mutators and closes the heap. Closing is also how a failure
// or an interrupt ends them: each unwinds at its next safepoint, in any part.
func (r *run) execute(ctx context.Context, w workload.Workload) error {
	r.start = newGate(r.spec.Mutators, func() { r.timed.begin(r.heap, timeLimitOf(r.spec.Settings)) })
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

// mutate is the whole life of mutator i.
func (r *run) mutate(i int, program workload.Program) error {
	seat := r.scheduler.BecomeMutator(i, r.spec.Rate > 0)
	return r.heap.Run(result.MutatorName(i), func(m *mutator.Mutator) error {
		part := program(m, workload.NewRandom(r.spec.Seed+uint64(i)))
		r.parts[i] = part
		tally, loop := &r.tallies[i], r.loop(m, i, seat)
		warm := loop.warmUp(part, r.spec.WarmUp)
		r.start.pass(m, r.heap.Done())
		endFaults := r.injectFaults(m, i)
		loop.drive(part, r.spec.WarmUp, quotaOf(r.spec.Settings, i), &r.timed.expired, tally)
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
		m: m, timetable: timetableOf(r.spec.Settings, i), lane: r.latencies.lanes[i], closed: r.heap.Done(), seat: seat,
		alarm: time.NewTimer(maxDuration),
	}
}

func (r *run) result(design collector.Design, partial bool) *result.Result {
	measured := &result.Result{
		Format: result.Format, Spec: r.spec, Partial: partial,
		OptionsInForce: map[string]string{}, Build: ThisBuild(), Machine: thisMachine(r.scheduler.Cores()),
		Placement: result.Placement(r.scheduler.Placement()), ReferenceBytes: design.ReferenceSize(configOf(r.spec.Settings)),
	}
	measured.ParallelWorkers, measured.ConcurrentWorkers = r.heap.Workers()
	for _, option := range design.Settings() {
		measured.OptionsInForce[option.Name()] = cmp.Or(r.spec.Options[option.Name()], option.Default())
	}
	if !r.timed.began() {
		return measured
	}
	totals := r.sample(r.timed.last)
	r.timed.report(measured, totals)
	if len(r.heapMap.Frames) > 0 {
		measured.HeapMap = &result.HeapMap{Spaces: r.heapMap.Spaces, Frames: r.heapMap.Frames}
	}
	var checksum uint64
	for i := range r.tallies {
		checksum += r.tallies[i].checksum
		measured.MutatorOperations = append(measured.MutatorOperations, r.tallies[i].operations.Load())
	}
	measured.Throughput = float64(measured.Operations) / float64(measured.Seconds)
	if r.latencies != nil {
		r.latencies.flush(totals.At)
		measured.Latency = result.NewLatency(r.latencies.all)
		r.latencies.explain(measured, r.timed.first.at)
	}
	r.timed.tell(func(o result.Observer) { o.Sample(totals) })
	if !partial {
		measured.Checksum = fmt.Sprintf("%016x", checksum)
		for i, done := range measured.MutatorOperations {
			if r.latencies != nil {
				measured.Missed += quotaOf(r.spec.Settings, i) - done
			}
		}
	}
	return measured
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
