package g1

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/heap"
)

// findRootRegions lists the memory that the Concurrent Start pause filled, or
// failed to evacuate. Its objects need no marks, but they are part of the
// snapshot, so what they refer to does.
func (g *g1) findRootRegions() {
	c := &g.cycle
	c.rootRegions = c.rootRegions[:0]
	for r := range g.regions.each {
		if start := max(r.Start, g.marks.Limit(r.Start)); r.kind != humongous && start < r.top {
			c.rootRegions = append(c.rootRegions, mark.NewWalk(heap.Span{Start: start, End: r.top}))
		}
	}
	c.cursor.Reset(len(c.rootRegions))
}

func (g *g1) scanRootRegions(w *collector.Worker) {
	c := &g.cycle
	for i := range c.cursor.Claims {
		for walk := &c.rootRegions[i]; !walk.Done(); w.Yield() {
			c.marker.Tracer(w.Index).Advance(walk)
		}
	}
}

// finishRootRegions does in a pause what is left, since the pause will move the survivors.
func (g *g1) finishRootRegions() {
	c := &g.cycle
	for i := range c.rootRegions {
		c.marker.Tracer(0).Finish(&c.rootRegions[i])
	}
}
