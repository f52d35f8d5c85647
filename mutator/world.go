package mutator

import (
	"slices"
	"sync"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator/safepoint"
)

// Request asks a collector for memory.
type Request struct {
	// Min and Want bound the size. They are equal for a single object.
	Min, Want heap.Size
	// TLAB says that the memory will hold many objects.
	TLAB bool
}

// Backend is the collector as mutators see it. Its methods run on the mutator's goroutine.
type Backend interface {
	// Allocate returns memory, which need not be zeroed, collecting or waiting if
	// it must. The mutator makes the memory walkable before its next safepoint.
	Allocate(m *Mutator, r Request) (heap.Span, error)
	// Collect runs a collection to its end.
	Collect(m *Mutator, c Collection)
}

// Config is what a World is made from.
type Config struct {
	Coordinator *safepoint.Coordinator
	Memory      *heap.Memory
	Counters    *metrics.Counters
	// Go starts a goroutine that the owner waits for before it frees Memory.
	Go func(func())

	// Tests, unless zero, has every step that the collector's plans will need.
	Tests barrier.Tests
	// Budget holds until the collector gives its own.
	Budget TLABBudget

	// StackSlots bounds the roots of one mutator, and Handles those of each table of global ones.
	StackSlots, Handles int
	// Metadata past MetadataSize starts a collection, and may not pass MetadataLimit.
	MetadataSize, MetadataLimit heap.Size
}

// World is all the mutators of one heap and the roots that they share.
// Programs never see it; collectors do.
type World struct {
	config      Config
	coordinator *safepoint.Coordinator
	backend     Backend
	attach      func(*Mutator) Attachment
	classes     *heap.Classes
	totals      barrier.Totals
	counters    struct{ allocated, wasted, refills, outside *metrics.Counter }

	globals, weakGlobals rootTable
	references           referenceSupport
	finalizers           finalizers
	strings              stringTable
	methodArea           methodArea
	housekeeping         housekeeping

	// These change only in pauses, or under mu.
	plan   barrier.Plan
	hooks  barrier.Hooks
	budget TLABBudget
	// retired and resized say what the present pause has done to the TLABs.
	retired, resized bool

	// Mutators join and leave while they are running, so a pause needs no lock.
	mu          sync.Mutex
	mutators    []*Mutator
	spareStacks [][]heap.Ref
}

// NewWorld returns a world with no mutators.
func NewWorld(config Config) *World {
	counters := config.Counters
	w := &World{config: config, coordinator: config.Coordinator, hooks: barrier.NoHooks{}, budget: config.Budget}
	w.counters.allocated = counters.Counter("allocated_bytes", "Bytes of objects allocated.")
	w.counters.wasted = counters.Counter("tlab_wasted_bytes", "Bytes left unused at the ends of TLABs.")
	w.counters.refills = counters.Counter("tlab_refills", "TLABs handed to mutators.")
	w.counters.outside = counters.Counter("outside_tlab_allocations", "Objects allocated outside a TLAB.")
	w.totals = barrier.NewTotals(counters)
	w.globals.init(config)
	w.weakGlobals.init(config)
	w.finalizers.init(counters)
	w.strings.init(counters)
	w.housekeeping.init(config)
	return w
}

// SetBackend connects the collector, once it has reserved its arena and before the first mutator starts.
func (w *World) SetBackend(backend Backend) {
	w.backend, w.classes, w.resized = backend, heap.NewClasses(w.config.Memory.Format()), false
	w.declared(w.plan)
	w.references.init(w)
	w.methodArea.init(w)
}

// builtIn defines a class of the runtime's own.
func (w *World) builtIn(layout heap.Layout) *heap.Class {
	class, err := w.classes.Define(layout)
	if err != nil {
		panic(err)
	}
	return class
}

// FlushBarriers hands over every mutator's logs. It is for pauses.
func (w *World) FlushBarriers() {
	for _, m := range w.mutators {
		m.FlushBarriers()
	}
}

// Classes returns the class table.
func (w *World) Classes() *heap.Classes { return w.classes }

// Stopped returns the mutators without copying the list. It is for pauses.
func (w *World) Stopped() []*Mutator { return w.mutators }

// Mutators returns the mutators of this moment. Any of them may end at any time.
func (w *World) Mutators() []*Mutator {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.mutators)
}

// Handshake has callback called once for each mutator, while that mutator alone
// is held, and waits for all. One that ends first is left out. See [safepoint.Thread.Handshake] for its limits.
func (w *World) Handshake(caller *safepoint.Thread, callback func(*Mutator)) {
	mutators := w.Mutators()
	threads := make([]*safepoint.Thread, len(mutators))
	for i, m := range mutators {
		threads[i] = &m.thread
	}
	caller.Handshake(threads, func(i int) {
		if m := mutators[i]; !m.ended {
			callback(m)
		}
	})
}

// Run runs program as a new mutator on the calling goroutine. It returns what
// the program returns or throws, or why the heap was aborted.
func (w *World) Run(name string, program func(*Mutator) error) (err error) {
	format := w.config.Memory.Format()
	m := &Mutator{world: w, attachment: NoAttachment{}, refArray: format.RefArrayHeader()}
	m.stack.init(w.takeStack(), format)
	m.stack.unwatched = w.config.Tests != 0 && w.config.Tests&barrier.WatermarkTest == 0
	m.barrier.Init(format, w.totals)
	m.barrier.Mutator = name
	w.coordinator.Register(&m.thread, name, m.tlab.trip)
	defer w.coordinator.Unregister(&m.thread)
	completed := w.coordinator.Guard(func() {
		m.thread.LeaveSafe()
		w.join(m)
		// Deferred, since a test may end the goroutine from inside the program.
		defer w.leave(m)
		if failure := m.Try(func() { err = program(m) }); failure != nil {
			err = failure
		}
	})
	if !completed {
		return w.coordinator.Err()
	}
	return err
}

func (w *World) takeStack() []heap.Ref {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := len(w.spareStacks) - 1
	if last < 0 {
		return make([]heap.Ref, w.config.StackSlots)
	}
	stack := w.spareStacks[last]
	w.spareStacks = w.spareStacks[:last]
	return stack
}

func (w *World) join(m *Mutator) {
	m.barrier.Hooks = w.hooks
	if w.attach != nil {
		m.attachment = w.attach(m)
		m.barrier.Hooks = m.attachment
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	m.barrier.SetPlan(w.plan)
	w.mutators = append(w.mutators, m)
	m.tlab.share = 1 / float64(len(w.mutators))
	m.tlab.resize(w.budget)
}

func (w *World) leave(m *Mutator) {
	if w.coordinator.Err() != nil {
		return
	}
	m.Leave(Frame{m.stack.bottom})
	m.retireTLAB()
	m.attachment.Retire()
	m.FlushBarriers()
	m.attachment.Detach()
	m.ended = true
	w.mu.Lock()
	defer w.mu.Unlock()
	w.mutators = slices.DeleteFunc(w.mutators, func(other *Mutator) bool { return other == m })
	w.spareStacks = append(w.spareStacks, m.stack.slots)
}
