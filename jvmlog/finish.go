package jvmlog

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"example.com/gclab/result"
)

// finish makes a log of what the run has gathered.
func (r *run) finish() *Log {
	r.settle(len(r.pending))
	measured := r.Result
	measured.Collector = strings.TrimSuffix("hotspot-"+r.collector, "-")
	measured.Workload = filepath.Base(family(r.Files[0]))
	origin := r.placeInTime()

	measured.Events, r.OtherSafepoints = r.found.events(origin), r.others.events(origin)
	pauses, waits, stalls := measured.Events.Summaries()
	if measured.Pauses = &pauses; r.SafepointTimed == pauses.Count {
		measured.SafepointWaits = &waits
	}
	if r.holdsStalls {
		measured.Stalls = &stalls
	}

	if !r.announced && r.firstID > 0 {
		r.Gaps = append(r.Gaps, fmt.Sprintf("The log begins at GC(%d). If it was rotated, give all its files.", r.firstID))
	}
	return new(r.Log)
}

// placeInTime returns when the run began: with its first event, or its first line if that is earlier.
func (r *run) placeInTime() *time.Duration {
	if !r.hasClock {
		r.Gaps = append(r.Gaps, "The lines have no times, so the run's length and the events' starts are unknown: add the uptime decorator.")
		return nil
	}
	origin := min(r.earliest, r.found.earliest, r.others.earliest)
	for i := range r.Heap {
		r.Heap[i].End -= result.SecondsOf(origin)
	}
	r.Result.Seconds = result.SecondsOf(r.latest - origin)
	if !r.started.IsZero() {
		r.Result.Started = r.started.Add(origin)
	}
	return &origin
}
