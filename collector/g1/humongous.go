package g1

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// eagerReclaimCards is the largest remembered set that a young pause scans on
// the chance of freeing a humongous object.
const eagerReclaimCards = 64

func (g *g1) isHumongous(size heap.Size) bool { return size > g.regions.size/2 }

// startCycleBefore starts marking if a humongous object of this size would take old past the threshold.
func (g *g1) startCycleBefore(m *mutator.Mutator, size heap.Size) {
	g.mu.Lock()
	due := g.cycleIsDue(size)
	g.mu.Unlock()
	if due {
		g.env.TryPause(m.Thread(), func(p *collector.Pause) {
			g.cycle.requested = true
			g.collectYoung(p, causeHumongous)
		})
	}
}

// allocateHumongous gives an object regions of its own. Refinement cannot meet
// them half made: it reads only dirty cards, and these are clean until the
// program has the object.
func (g *g1) allocateHumongous(size heap.Size) heap.Span {
	whole := size.AlignUp(g.regions.size)
	run := g.regions.findRun(int(whole / g.regions.size))
	if run == nil {
		return heap.Span{}
	}
	object := heap.SpanOf(run[0].Start, size)
	for i := range run {
		r := &run[i]
		g.become(r, humongous)
		r.first, r.top = &run[0], min(r.End, object.End)
	}
	// Nothing points to the object yet, so its empty remembered set is complete.
	g.track(&run[0], complete)
	g.policy.oldGrowth += whole
	g.counters.humongousAllocated.Inc()
	g.counters.humongousWastage.Add(uint64(whole - size))
	return object
}

// startsObject reports whether r is the first region of a humongous object.
func (r *region) startsObject() bool { return r.first == r }

// mayReclaimEagerly reports whether the object that r starts is a primitive array.
// No other kind will do: marking may still need to read a dead reference array.
func (r *region) mayReclaimEagerly() bool { return r.Start.Header().Kind() == heap.PrimitiveArray }

// retrackHumongous, at Remark, has the rebuild restore the remembered sets that
// a full pause took from such arrays. It reports whether there are any.
func (g *g1) retrackHumongous() (found bool) {
	for r := range g.regions.each {
		if r.startsObject() && r.tracking == untracked && r.mayReclaimEagerly() {
			g.track(r, updating)
			found = true
		}
	}
	return found
}

// watchHumongous makes r's object a candidate for eager reclaim, if it can be one.
func (g *g1) watchHumongous(r *region) bool {
	if r.tracking != complete {
		return false
	}
	if !r.mayReclaimEagerly() {
		g.track(r, untracked)
		return false
	}
	if g.remsets.Len(r.set()) > eagerReclaimCards {
		return false
	}
	g.zones.Set(r.Span, evacuate.Remembered|evacuate.Watched)
	return true
}

// reclaimHumongous frees the candidates that evacuation found no pointer to.
func (g *g1) reclaimHumongous(candidates []*region) {
	for _, r := range candidates {
		if g.zones.Of(r.Start)&evacuate.Watched != 0 {
			g.policy.oldGrowth = g.policy.oldGrowth.Minus(r.Start.ObjectSize().AlignUp(g.regions.size))
			g.releaseHumongous(r)
			g.counters.humongousReclaimed.Inc()
		}
	}
}

func (g *g1) releaseHumongous(first *region) {
	for i := first.index; i < len(g.regions.all) && g.regions.all[i].first == first; i++ {
		g.release(&g.regions.all[i])
	}
}
