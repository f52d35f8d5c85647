package jvmlog

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"example.com/gclab/experiment"
)

// finish makes a log of what the run has gathered.
func (r *run) finish() *Log {
	r.settle(len(r.pending))
	result := r.Result
	result.Collector = strings.TrimSuffix("hotspot-"+r.collector, "-")
	result.Workload = filepath.Base(family(r.Files[0]))
	origin := r.placeInTime()

	result.Events, r.OtherSafepoints = r.found.events(origin), r.others.events(origin)
	pauses, waits, stalls := result.Events.Summaries()
	if result.Pauses = &pauses; r.SafepointTimed == pauses.Count {
		result.SafepointWaits = &waits
	}
	if r.holdsStalls {
		result.Stalls = &stalls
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
		r.Heap[i].End -= experiment.SecondsOf(origin)
	}
	r.Result.Seconds = experiment.SecondsOf(r.latest - origin)
	if !r.started.IsZero() {
		r.Result.Started = r.started.Add(origin)
	}
	return &origin
}
