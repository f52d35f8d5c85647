package torture

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/collector"
	"example.com/gclab/collector/verify"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Subject is a collector as it is to be tested.
type Subject struct {
	Design collector.Design
	// Options and Inject are as in collector.Config. They override a program's own choices.
	Options, Inject map[string]string
}

// HeapFor returns the heap in which the subject has as much room as a design
// that can fill its whole heap has in the given one.
func (s Subject) HeapFor(tight heap.Size) heap.Size {
	return max(s.Design.MinHeap, tight*heap.Size(max(1, s.Design.HeapFactor)))
}

// Stats is how much work programs made a collector do.
type Stats struct {
	Programs, Steps uint64
	// Counters are the heaps' counters, summed.
	Counters map[string]uint64
}

// Add adds other to s.
func (s *Stats) Add(other Stats) {
	s.Programs, s.Steps = s.Programs+other.Programs, s.Steps+other.Steps
	if s.Counters == nil {
		s.Counters = map[string]uint64{}
	}
	for name, total := range other.Counters {
		s.Counters[name] += total
	}
}

// HangError says that a program stopped making progress. Its heap is left running.
type HangError struct{ Goroutines string }

func (e *HangError) Error() string {
	return fmt.Sprintf("no progress for %v; the goroutines are:\n\n%s", patience, e.Goroutines)
}

const (
	patience    = 30 * time.Second
	tableLength = 1500
)

// run is one program in progress.
type run struct {
	program Program
	subject Subject
	heap    *collector.Runtime
	// leaks says that garbage need not go away.
	leaks bool
	// deck holds each kind of step as many times as its weight.
	deck          []func(*actor)
	hasFinalizers bool

	node        *heap.Class
	fields      [nodeSlots]heap.RefField
	id, counter heap.WordField

	tableRoot, queue    mutator.Global
	table               *object
	handles             [16]handle
	strings             [40]*object
	queued, unfinalized sync.Map

	ids, progress, children atomic.Uint64
	largeAllowance          atomic.Int64
	mutators                sync.WaitGroup
	// ended receives the first failure, or nil.
	ended chan error
}

// Run runs one program. It returns a *verify.Error, a *MismatchError, a
// *HangError or a crash if the collector is at fault.
func (s Subject) Run(program Program) (Stats, error) {
	config := s.config(program)
	rt, err := collector.Start(s.Design, config)
	if err != nil {
		return Stats{}, err
	}
	r := &run{program: program, subject: s, heap: rt, leaks: !s.Design.Reclaims(config), ended: make(chan error, 1)}
	r.hasFinalizers = program.Omitted&(1<<finalizerKind) == 0
	for i, kind := range stepKinds() {
		if program.Omitted&(1<<i) == 0 {
			r.deck = append(r.deck, slices.Repeat([]func(*actor){kind.do}, kind.weight)...)
		}
	}
	go func() { r.end(rt.Run("main", r.main)) }()
	err = r.watch()
	if _, hung := errors.AsType[*HangError](err); !hung {
		// What broke the heap says more than what a mutator then stumbled on.
		err = cmp.Or(rt.Close(), err)
	}
	return Stats{1, r.progress.Load(), rt.Counters().Snapshot()}, err
}

// Check reports whether the subject can run programs at all.
func (s Subject) Check() error { return s.Design.Check(s.config(NewProgram(1))) }

func (s Subject) config(p Program) collector.Config {
	inject := p.faults()
	maps.Copy(inject, s.Inject)
	options := map[string]string{}
	if i := int(p.Seed % uint64(len(s.Design.Variants)+1)); i > 0 {
		maps.Copy(options, s.Design.Variants[i-1])
	}
	maps.Copy(options, s.Options)
	return collector.Config{
		Heap: s.HeapFor(heap.Size(p.HeapMiB) * heap.MiB), Workers: p.Workers,
		Options: options, Inject: inject, Verify: verify.New,
	}
}

func (r *run) end(err error) {
	select {
	case r.ended <- err:
	default:
	}
}

func (r *run) fail(err error) {
	if err != nil {
		r.end(err)
	}
}

// watch is the watchdog. It counts ticks and not time, since a process that was suspended has not hung.
func (r *run) watch() error {
	const tick = time.Second
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for last, idle := uint64(0), time.Duration(0); idle < patience; {
		select {
		case err := <-r.ended:
			return err
		case <-ticker.C:
		}
		if idle += tick; r.progress.Load() != last {
			last, idle = r.progress.Load(), 0
		}
	}
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2) // a Builder cannot fail
	return &HangError{dump.String()}
}

func (r *run) start(name string, body func(*mutator.Mutator)) {
	r.mutators.Go(func() { r.do(name, body) })
}

func (r *run) do(name string, body func(*mutator.Mutator)) {
	r.fail(r.heap.Run(name, func(m *mutator.Mutator) error { body(m); return nil }))
}

func (r *run) main(m *mutator.Mutator) error {
	a := access{r, m}
	a.setUp()
	for round := range r.program.Rounds {
		for i := range r.program.Mutators {
			seed := uint64(1 + round*r.program.Mutators + i)
			r.start(fmt.Sprint("mutator ", i), func(m *mutator.Mutator) { r.act(m, seed, r.program.Steps) })
		}
		var stop atomic.Bool
		var conductor sync.WaitGroup
		conductor.Go(func() { r.conduct(rand.New(rand.NewPCG(^r.program.Seed, uint64(round))), &stop) })
		m.Block(func() {
			r.mutators.Wait()
			stop.Store(true)
			conductor.Wait()
		})
		a.checkpoint()
	}
	return nil
}

func (a access) setUp() {
	m := a.m
	a.node = m.DefineClass(heap.Layout{Name: "Node", Refs: []string{"a", "b", "c"}, Words: []string{"count", "id"}})
	a.fields = [...]heap.RefField{a.node.RefField("a"), a.node.RefField("b"), a.node.RefField("c")}
	a.id, a.counter = a.node.WordField("id"), a.node.WordField("count")
	var table mutator.Ref
	table, a.table = a.makeRefArray(tableLength)
	a.tableRoot = m.NewGlobal(table)
	a.queue = m.NewGlobal(m.NewReferenceQueue())
	for i := range a.handles {
		a.handles[i].strong, a.handles[i].weak = m.NewGlobal(mutator.Nil), m.NewWeakGlobal(mutator.Nil)
	}
	for i := range a.strings {
		a.strings[i] = a.model(interned, 0, 0, 4*heap.Word)
	}
	a.largeAllowance.Store(int64(a.program.HeapMiB / 8))
}
