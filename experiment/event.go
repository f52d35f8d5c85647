package experiment

import (
	"slices"
	"sort"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// Event is a [metrics.Event] as result files hold it.
type Event struct {
	Kind  metrics.Kind `json:"kind"`
	Name  string       `json:"name"`
	Cause string       `json:"cause,omitempty"`
	// Collection numbers, from 1, the collection that a pause or phase is part of.
	Collection int `json:"collection,omitempty"`
	// Major says that it is of both generations, under a design that also has minor cycles.
	Major bool `json:"major,omitempty"`
	// Start counts from the start of the timed part.
	Start   Seconds `json:"start_seconds"`
	Seconds Seconds `json:"seconds"`
	// SafepointWait is the part of a pause spent waiting for threads to stop.
	SafepointWait Seconds `json:"safepoint_wait_seconds,omitempty"`
	// Thread names the mutator that stalled, or the last thread to stop for a pause.
	Thread           string    `json:"thread,omitempty"`
	EvacuationFailed bool      `json:"evacuation_failed,omitempty"`
	UsedBefore       heap.Size `json:"used_before_bytes"`
	UsedAfter        heap.Size `json:"used_after_bytes"`
	// User and System are the whole process's processor time during a pause or phase.
	User   Seconds `json:"user_seconds,omitempty"`
	System Seconds `json:"system_seconds,omitempty"`
	// Shifts are given to an [Observer], but are too many for a result to keep.
	Shifts []Shift `json:"shifts,omitempty"`
}

// End returns when the event ended.
func (e Event) End() Seconds { return e.Start + e.Seconds }

// Shift is one worker's share of one parallel task.
type Shift struct {
	Worker     int
	Start, End Seconds
}

func newShifts(measured []metrics.Shift, origin time.Time) []Shift {
	var shifts []Shift
	for _, s := range measured {
		if s.End.After(origin) {
			shifts = append(shifts, Shift{s.Worker, SecondsOf(max(0, s.Start.Sub(origin))), SecondsOf(s.End.Sub(origin))})
		}
	}
	return shifts
}

func newEvent(e metrics.Event, origin time.Time) Event {
	return Event{
		Kind: e.Kind, Name: e.Name, Cause: e.Cause, Collection: e.Collection, Major: e.Major,
		Start: SecondsOf(e.Start.Sub(origin)), Seconds: SecondsOf(e.Duration),
		SafepointWait: SecondsOf(e.SafepointWait), Thread: e.Thread, EvacuationFailed: e.EvacuationFailed,
		UsedBefore: e.UsedBefore, UsedAfter: e.UsedAfter, User: SecondsOf(e.CPU.User), System: SecondsOf(e.CPU.System),
	}
}

// Events is a list of events, of one run or of several.
type Events []Event

// Sort puts the events in the order of their starts, and keeps that of those which start together.
func (events Events) Sort() { sort.Stable(byStart(events)) }

// byStart compares events in place. Package slices would copy both for each comparison, at several times the cost.
type byStart Events

func (e byStart) Len() int           { return len(e) }
func (e byStart) Less(i, j int) bool { return e[i].Start < e[j].Start }
func (e byStart) Swap(i, j int)      { e[i], e[j] = e[j], e[i] }

// Of returns the events of one kind.
func (events Events) Of(kind metrics.Kind) Events {
	var chosen Events
	for _, e := range events {
		if e.Kind == kind {
			chosen = append(chosen, e)
		}
	}
	return chosen
}

// Lengths summarises how long the events took. They should be of one kind.
func (events Events) Lengths() Summary {
	lengths := make([]time.Duration, len(events))
	for i := range events {
		lengths[i] = events[i].Seconds.Duration()
	}
	return Summarise(lengths)
}

// Summaries describes the pauses, their times to safepoint, and the stalls.
func (events Events) Summaries() (pauses, safepointWaits, stalls Summary) {
	var lost lostTimes
	lost.add(events)
	return lost.summaries()
}

// lostTimes keeps of each pause and stall only its times, since there may be millions.
type lostTimes struct{ pauses, safepointWaits, stalls []time.Duration }

func (l *lostTimes) add(events Events) {
	l.pauses, l.safepointWaits = slices.Grow(l.pauses, len(events)), slices.Grow(l.safepointWaits, len(events))
	for i := range events {
		switch e := &events[i]; e.Kind {
		case metrics.Pause:
			l.pauses, l.safepointWaits = append(l.pauses, e.Seconds.Duration()), append(l.safepointWaits, e.SafepointWait.Duration())
		case metrics.Stall:
			l.stalls = append(l.stalls, e.Seconds.Duration())
		case metrics.Concurrent:
		}
	}
}

// summaries leaves the times sorted.
func (l *lostTimes) summaries() (pauses, safepointWaits, stalls Summary) {
	return Summarise(l.pauses), Summarise(l.safepointWaits), Summarise(l.stalls)
}
