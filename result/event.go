package result

import (
	"slices"
	"sort"
	"time"

	"example.com/gclab/metrics"
)

// Events is a list of events, of one run or of several. [Elapsed] reads their times.
type Events []metrics.Event

// Sort puts the events in the order of their starts, and keeps that of those which start together.
func (events Events) Sort() { sort.Stable(byStart(events)) }

// byStart compares events in place. Package slices would copy both for each comparison, at several times the cost.
type byStart Events

func (e byStart) Len() int           { return len(e) }
func (e byStart) Less(i, j int) bool { return e[i].Start.Before(e[j].Start) }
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
		lengths[i] = events[i].Duration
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
			l.pauses, l.safepointWaits = append(l.pauses, e.Duration), append(l.safepointWaits, e.SafepointWait)
		case metrics.Stall:
			l.stalls = append(l.stalls, e.Duration)
		case metrics.Concurrent:
		}
	}
}

// summaries leaves the times sorted.
func (l *lostTimes) summaries() (pauses, safepointWaits, stalls Summary) {
	return Summarise(l.pauses), Summarise(l.safepointWaits), Summarise(l.stalls)
}
