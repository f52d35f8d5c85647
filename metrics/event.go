// Package metrics carries what a heap measures to whoever wants it: timed
// events through a [Recorder], and running totals in [Counters].
//
// Invariant: recording never waits for a consumer and never drops an event.
package metrics

import (
	"time"

	"example.com/gclab/heap"
)

// Kind says who lost time to an event. Durations of different kinds never add up.
type Kind string

// The kinds of event.
const (
	// Pause stops every mutator, from the request to stop until their release.
	Pause Kind = "pause"
	// Concurrent is collector work beside running mutators.
	Concurrent Kind = "concurrent"
	// Stall is one mutator waiting for memory.
	Stall Kind = "stall"
)

// Role is what a pause or phase is to its collection.
type Role uint8

// The roles.
const (
	// NoRole is a stall's, and that of an event whose source did not say.
	NoRole Role = iota
	// WholeCollection is a pause that is a collection by itself.
	WholeCollection
	// CycleStep is a pause or phase of a concurrent cycle.
	CycleStep
	// LastStep ends a cycle, or one generation's part of it.
	LastStep
	// CycleAbort marks where a cycle was given up.
	CycleAbort
)

// Generation is what a step of a cycle works on, under a design with a cycle for each generation.
type Generation uint8

// The generations.
const (
	// WholeHeap is for every other design.
	WholeHeap Generation = iota
	Young
	Old
	// YoungAndOld is a step of the young generation's that also starts the old one's marking.
	YoungAndOld
)

// Event is one measured interval.
type Event struct {
	Kind Kind
	// Name is the phase as HotSpot's log spells it, such as "Pause Remark".
	Name string
	// Collection numbers the collection that a pause or phase is part of, from 1.
	// A concurrent cycle with its pauses is one collection, and so is any other pause.
	Collection int
	// Cause says what set the collection off, such as "G1 Humongous Allocation".
	Cause string
	// Major says that the collection is of both generations, under a design that also has minor cycles.
	Major bool
	// EvacuationFailed says that a pause had to leave some objects in place.
	EvacuationFailed bool
	// Role and Generation place a pause or phase in its collection, so that nothing need go by its name.
	Role       Role
	Generation Generation

	// Start is on the machine's clock as it is recorded, and on the run's own in a result.
	Start    time.Time
	Duration time.Duration
	// SafepointWait is the part of a pause spent waiting for threads to stop.
	SafepointWait time.Duration
	// Thread names the mutator that stalled, the last thread to stop for a pause,
	// or the thread that led a concurrent phase.
	Thread string

	// UsedBefore and UsedAfter are the heap in use at either end.
	UsedBefore, UsedAfter heap.Size
	// CPU is what the whole process used meanwhile. A stall has none.
	CPU CPU
	// Shifts are the times in which each worker did its share of any parallel work.
	Shifts []Shift
}

// End returns when the event ended.
func (e Event) End() time.Time { return e.Start.Add(e.Duration) }

// CPU is processor time. As an alias it takes a sched.CPU, and a reader of results still needs no scheduler.
type CPU = struct{ User, System time.Duration }

// Shift is one worker's share of one parallel task.
type Shift struct {
	Worker     int
	Start, End time.Time
}
