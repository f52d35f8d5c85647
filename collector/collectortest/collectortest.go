// Package collectortest holds a collector to the contract that programs rely on.
//
// [Run] is the whole suite. [Start] and [Heap] are for a collector's own tests.
package collectortest

import (
	"maps"
	"slices"
	"sync"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest/torture"
	"example.com/gclab/collector/verify"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// Subject is a design as the suite should set it up.
type Subject torture.Subject

// Run runs the whole suite on a design with its default options, and part of it again with wide references
// if the design compresses them. It must not be called from a parallel test, since it changes GOMAXPROCS for a while.
func Run(t *testing.T, design collector.Design) {
	s := Subject{Design: design}
	// A neglected duty can corrupt the heap, and the crash of a later test would bury the message.
	if !t.Run("duties", func(t *testing.T) { s.runScenarios(t, dutyScenarios()) }) {
		return
	}
	t.Run("hostile shapes", s.hostileShapes)
	if design.CompressedRefs {
		t.Run("wide references", s.wideReferences)
	}
	s.Run(t)
}

// Run runs the suite with the subject's options, but for the duties, the hostile shapes and the second width.
func (s Subject) Run(t *testing.T) {
	t.Run("checksums", func(t *testing.T) { s.checksums(t, smallCases()) })
	t.Run("random programs", func(t *testing.T) { s.randomPrograms(t, 1, 2, 3, 4, 5, 6) })
	t.Run("self-checking workloads", s.selfChecking)
	s.runScenarios(t, accessScenarios(), threadScenarios(), memoryScenarios(), referenceScenarios(), runtimeScenarios(), cycleScenarios())
}

// wideReferences repeats the parts of the suite that depend most on the size of a slot.
func (s Subject) wideReferences(t *testing.T) {
	s.Design.CompressedRefs = false
	threaded := slices.DeleteFunc(smallCases(), func(c smallCase) bool { return c.params.Mutators == 1 })
	t.Run("checksums", func(t *testing.T) { s.checksums(t, threaded) })
	t.Run("random programs", func(t *testing.T) { s.randomPrograms(t, 7, 8) })
	s.runScenarios(t, accessScenarios(), referenceScenarios())
}

func (s Subject) runScenarios(t *testing.T, groups ...[]scenario) {
	for _, scenario := range slices.Concat(groups...) {
		if !scenario.reclaims || s.reclaims() {
			t.Run(scenario.name, func(t *testing.T) {
				t.Parallel()
				s.runScenario(t, scenario)
			})
		}
	}
}

func (s Subject) runScenario(tb testing.TB, scenario scenario) {
	tb.Helper()
	options := map[string]string{}
	maps.Copy(options, s.Options)
	maps.Copy(options, scenario.options)
	h := Start(tb, s.Design, collector.Config{Heap: s.heapSize(scenarioHeap), Options: options, Inject: s.Inject})
	h.Do(func(m *mutator.Mutator) { scenario.run(h, m) })
	h.expectDeclared()
}

const scenarioHeap = 16 * heap.MiB

func (s Subject) reclaims() bool { return s.Design.Reclaims(collector.Config{Options: s.Options}) }

func (s Subject) heapSize(tight heap.Size) heap.Size {
	return torture.Subject(s).HeapFor(tight)
}

// Scaled returns an amount of work, cut down in race builds.
func Scaled[N int | uint64](amount N) N { return max(1, amount/slowdown) }

// scenario is a test of one rule, which starts on a fresh heap's first mutator.
type scenario struct {
	name    string
	run     func(h *Heap, m *mutator.Mutator)
	options map[string]string
	// reclaims says that the rule needs a collector that frees all garbage.
	reclaims bool
}

// Heap is a verified runtime that belongs to a test.
type Heap struct {
	*collector.Runtime
	T      testing.TB
	Design collector.Design
	Size   heap.Size
	// Node is a class for tests to build graphs of.
	Node Node

	mu     sync.Mutex
	events []metrics.Event
}

// Start starts a heap with verification on. When the test ends it is closed, and any failure is reported.
func Start(tb testing.TB, design collector.Design, config collector.Config) *Heap {
	tb.Helper()
	config.Verify = verify.New
	return StartUnverified(tb, design, config)
}

// StartUnverified is Start for tests that verification would disturb or slow down.
func StartUnverified(tb testing.TB, design collector.Design, config collector.Config) *Heap {
	tb.Helper()
	h := &Heap{T: tb, Design: design, Size: config.Heap}
	config.Sink = func(e metrics.Event) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.events = append(h.events, e)
	}
	var err error
	if h.Runtime, err = collector.Start(design, config); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := h.Close(); err != nil {
			tb.Error(err)
		}
	})
	h.Do(func(m *mutator.Mutator) { h.Node = defineNode(m) })
	return h
}

// Do runs a mutator on the calling goroutine. Anything that it throws fails the test.
func (h *Heap) Do(program func(*mutator.Mutator)) {
	h.T.Helper()
	if err := h.Run("test", func(m *mutator.Mutator) error { program(m); return nil }); err != nil {
		h.T.Error(err)
	}
}

// Go runs a mutator on a goroutine of its own, and returns a channel that is closed when it has ended.
func (h *Heap) Go(program func(*mutator.Mutator)) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		h.Do(program)
	}()
	return done
}

// Await blocks m in a safe region until all the channels are closed, or the heap fails.
func (h *Heap) Await(m *mutator.Mutator, channels ...<-chan struct{}) {
	m.Block(func() {
		for _, channel := range channels {
			select {
			case <-channel:
			case <-h.Done():
			}
		}
	})
}

// HoldCycle starts a concurrent cycle and returns once it is held at the point.
// The function that it returns lets the cycle run to its end. The zero Point is before the cycle.
func (h *Heap) HoldCycle(m *mutator.Mutator, point collector.Point) (finish func()) {
	if point == (collector.Point{}) {
		return func() { m.Collect(mutator.Cycle) }
	}
	breakpoint := h.HoldAt(point)
	ended := h.Go(func(m *mutator.Mutator) { m.Collect(mutator.Cycle) })
	h.Await(m, breakpoint.Reached())
	return func() {
		breakpoint.Release()
		h.Await(m, ended)
	}
}

// Live returns how much of the heap the collector has not found to be dead.
func (h *Heap) Live(m *mutator.Mutator) heap.Size { return torture.Live(h.Runtime, m) }

// Count returns a counter's total. It fails the test if there is no such counter.
func (h *Heap) Count(name string) uint64 {
	h.T.Helper()
	total, ok := h.Counters().Snapshot()[name]
	if !ok {
		h.T.Errorf("there is no counter %q", name)
	}
	return total
}

// Events returns the events of one kind that have ended so far.
func (h *Heap) Events(kind metrics.Kind) (events []metrics.Event) {
	h.Flush()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range h.events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

// Expect fails the test, with a message, unless ok.
func (h *Heap) Expect(ok bool, format string, args ...any) {
	h.T.Helper()
	if !ok {
		h.T.Errorf(format, args...)
	}
}
