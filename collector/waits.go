package collector

import (
	"time"

	"example.com/gclab/barrier"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// The names of stalls, as in HotSpot's log.
const (
	AllocationStall = "Allocation Stall"
	RelocationStall = "Relocation Stall"
)

// Await blocks a mutator in a safe region until signal is ready.
func (e *Env) Await(m *mutator.Mutator, signal <-chan struct{}) {
	m.Block(func() { e.Wait(signal) })
}

// Wait blocks until signal is ready without entering a safe region. It is for
// short waits inside a barrier, on a thread that is certain not to poll first.
func (e *Env) Wait(signal <-chan struct{}) {
	select {
	case <-signal:
	case <-e.coordinator.Context().Done():
		e.coordinator.UnwindIfAborted()
	}
}

// Stall is Await for a mutator that is waiting for memory. It records the wait.
func (e *Env) Stall(m *mutator.Mutator, signal <-chan struct{}) {
	event := e.beginStall(AllocationStall, m.Name())
	e.overhead.enter(event.Start)
	m.Stall(func() { e.Wait(signal) })
	e.overhead.leave(event.Start.Add(e.endStall(event)))
}

// RelocationStall runs wait, in which a barrier that cannot move an object itself
// waits for the object's whole page. It records that, if the barrier is a mutator's.
func (e *Env) RelocationStall(s *barrier.State, wait func()) {
	event := e.beginStall(RelocationStall, s.Mutator)
	if wait(); s.Mutator != "" {
		s.Delayed += e.endStall(event)
	}
}

func (e *Env) beginStall(name, thread string) metrics.Event {
	return metrics.Event{Kind: metrics.Stall, Name: name, Thread: thread, UsedBefore: e.Used(), Start: time.Now()}
}

func (e *Env) endStall(event metrics.Event) time.Duration {
	event.Duration, event.UsedAfter = time.Since(event.Start), e.Used()
	e.recorder.Record(event)
	return event.Duration
}
