package g1

import (
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/mutator"
)

// takeSnapshot sets each old region's top at mark start. It comes before the
// evacuation, so all that the pause copies lies above those tops, in root regions.
func (g *g1) takeSnapshot() {
	for r := range g.regions.each {
		if r.kind == old || r.startsObject() {
			g.marks.SetLimit(r.Span, r.top)
		}
	}
}

func (g *g1) beginMarking(cause string) {
	c := &g.cycle
	c.stage = marking
	c.references.Begin(false)
	c.marker.PushRoots(g.env.World)
	g.findRootRegions()
	g.setPlan()
	c.driver.Ask(mutator.Collection{Cause: cause})
}

func (g *g1) remark(p *collector.Pause) {
	p.Name = collector.PauseRemark
	c := &g.cycle
	g.env.World.FlushBarriers()
	c.marker.DrainUntil(time.Time{})
	c.marker.ProcessReferences()
	c.stage = rebuilding
	g.setPlan()
	for r := range g.regions.each {
		if r.isOld() {
			g.reclaimIfDead(r)
		}
	}
	g.chooseCandidates()
	c.updatesSets = g.retrackHumongous() || len(g.young.candidates) > 0
}

// reclaimIfDead works out how much of an old region is live, and frees it if nothing is.
func (g *g1) reclaimIfDead(r *region) {
	r.rebuildTop = r.top
	if r.kind == humongous {
		if r.startsObject() && !g.marks.IsLive(r.Start) {
			g.releaseHumongous(r)
		}
		return
	}
	marked, _ := g.marks.Marked(r.Span)
	r.live = marked + r.top.Since(max(r.Start, g.marks.Limit(r.Start)))
	if r.dead = r.used().Size() - r.live; r.live == 0 {
		g.release(r)
	}
}

func (g *g1) cleanup(p *collector.Pause) {
	p.Name = cleanupPause
	g.cycle.stage = idle
	for r := range g.regions.each {
		if r.tracking == updating {
			g.track(r, complete)
		}
	}
	g.rankCandidates()
}

func (g *g1) clearMarks(w *collector.Worker) {
	for i := range g.regions.all {
		g.marks.Clear(g.regions.all[i].Span)
		w.Yield()
	}
}

// abortCycle is for a full pause, which is about to move everything that marking knows.
func (g *g1) abortCycle() {
	c := &g.cycle
	if c.active() {
		c.marker.Abandon()
	}
	c.overwritten.Discard()
	clear(c.rootRegions)
	c.stage, c.requested = idle, false
	g.policy.timingCycle = false
	g.dropCandidates()
	g.setPlan()
}
