package g1

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/cycle"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

const satbBufferSize = 1024

const (
	rootRegionPhase = "Concurrent Scan Root Regions"
	rebuildPhase    = "Concurrent Rebuild Remembered Sets and Scrub Regions"
	cleanupPause    = "Pause Cleanup"
	clearPhase      = "Concurrent Cleanup for Next Mark"
	// abortPhase has no work. It is the last event of a cycle that a full pause has cut short.
	abortPhase = "Concurrent Mark Abort"
)

// stage is how far marking has come. It changes only in pauses.
type stage uint8

const (
	idle       stage = iota
	marking          // from Concurrent Start to Remark
	rebuilding       // from Remark to Cleanup
)

// cycleState is that of concurrent marking.
type cycleState struct {
	marker      *mark.Marker
	references  *references.Processor
	gang        *collector.Gang
	overwritten *barrier.Queue
	rootRegions []mark.Walk
	cursor      collector.Cursor
	driver      *cycle.Driver

	stage stage
	// updatesSets says that Remark began some remembered set, for the rebuild to complete.
	updatesSets bool
	// requested asks the next young pause to start a cycle.
	requested bool
}

func (g *g1) initCycle() {
	workers := max(1, (g.env.ParallelWorkers()+2)/4)
	c := &g.cycle
	c.overwritten = barrier.NewQueue(satbBufferSize)
	c.references = references.NewProcessor(g.env, workers)
	c.marker = mark.NewMarker(mark.Config{
		Arena: g.arena, Marks: g.marks, Workers: workers, Inbox: c.overwritten, References: c.references,
		AfterFirstBatch: collector.During(collector.Marking),
	})
	c.gang = g.env.NewGang(workers)
	c.rootRegions = make([]mark.Walk, 0, len(g.regions.all))
	c.driver = cycle.Start(g.env, cycle.Config{Name: "G1 marking", CollectIfDue: g.markIfAsked})
}

// markIfAsked has no rules of its own: only a Concurrent Start pause asks for a cycle.
func (g *g1) markIfAsked(w *collector.Worker, asked cycle.Request) (again bool) {
	if asked.Cause == "" {
		return false
	}
	w.BeginCycle(asked.Cause)
	if g.runCycle(w) {
		g.counters.cycles.Inc()
	} else {
		w.Concurrent(abortPhase, func() {})
	}
	g.cycle.marker.Reset()
	return false
}

// active lasts until the driver is ready for another cycle, even if this one was aborted.
func (c *cycleState) active() bool {
	_, busy := c.driver.Busy()
	return busy
}

// aborted reports, before Cleanup, whether a full pause has come since the cycle began.
func (c *cycleState) aborted() bool { return c.stage == idle }

// runCycle follows a Concurrent Start pause, and reports whether it ran to its end.
func (g *g1) runCycle(w *collector.Worker) bool {
	c := &g.cycle
	w.Concurrent(rootRegionPhase, func() { c.gang.Run(w, g.scanRootRegions) })
	w.ConcurrentMark(collector.Marking, func() { c.gang.Run(w, c.marker.Drain()) })
	if !w.PauseUnless(c.aborted, g.remark) {
		return false
	}
	w.Concurrent(rebuildPhase, func() { g.rebuild(w) })
	if !w.PauseUnless(c.aborted, g.cleanup) {
		return false
	}
	w.Concurrent(clearPhase, func() { g.clearMarks(w) })
	return true
}

// cycleIsDue reports whether marking should start, with more about to be added to old.
func (g *g1) cycleIsDue(more heap.Size) bool {
	return !g.cycle.active() && len(g.young.candidates) == 0 && g.regions.oldBytes()+more > g.policy.markingThreshold()
}

// runCycleFor starts a cycle, after any that is active, and waits for its end.
func (g *g1) runCycleFor(m *mutator.Mutator, cause string) {
	for started := false; !started; {
		ended, active := g.cycle.driver.Busy()
		if !active {
			started = g.env.TryPause(m.Thread(), func(p *collector.Pause) {
				g.cycle.requested = true
				g.collectYoung(p, cause)
			})
		}
		if active || started {
			g.env.Await(m, ended)
		}
	}
}
