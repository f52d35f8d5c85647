package jvmlog

import "time"

// A span follows the times of a run's lines. Threads may log slightly out of order.
type span struct {
	hasClock bool
	// origin and started are the first line's clock and time of day.
	origin                time.Duration
	started               time.Time
	now, earliest, latest time.Duration
}

func (s *span) tick(d decorators) {
	clock, ok := d.clock()
	if !ok {
		return
	}
	if !s.hasClock {
		s.hasClock, s.origin, s.started = true, clock, d.wall()
	}
	s.now = clock - s.origin
	s.earliest, s.latest = min(s.earliest, s.now), max(s.latest, s.now)
}
