package g1

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

const (
	causeEden      = "G1 Evacuation Pause"
	causeHumongous = "G1 Humongous Allocation"
	causeFull      = "G1 Compaction Pause"
)

func (g *g1) newLadder() allocate.Ladder {
	return allocate.Ladder{
		Env: g.env,
		Try: g.tryAllocate,
		Minor: func(p *collector.Pause, r mutator.Request) {
			if g.isHumongous(r.Min) {
				g.collectYoung(p, causeHumongous)
			} else {
				g.collectYoung(p, causeEden)
			}
		},
		Full:  func(p *collector.Pause, maximal bool) { g.collectFully(p, causeFull, maximal) },
		Usage: func() (live, free heap.Size) { return g.full.live, g.arena.Size() - g.env.Used() },
	}
}

// Allocate implements mutator.Backend.
func (g *g1) Allocate(m *mutator.Mutator, r mutator.Request) (heap.Span, error) {
	if g.isHumongous(r.Min) && r.Min <= g.arena.Size() {
		g.startCycleBefore(m, r.Min)
	}
	return g.ladder.Allocate(m, r)
}

func (g *g1) freeBytes() heap.Size { return g.regions.bytes(g.regions.count[free]) }

// tryAllocate allocates without collecting. If it fails, it says whether a young pause has anything to free.
func (g *g1) tryAllocate(_ *mutator.Mutator, r mutator.Request) (span heap.Span, youngMayHelp bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.isHumongous(r.Min) {
		return g.allocateHumongous(r.Min), true
	}
	span = g.eden.allocate(r.Min, r.Want)
	if span.Empty() && g.regions.count[eden] < g.policy.edenTarget {
		if next := g.newRegion(eden); next != nil {
			g.eden = next
			span = next.allocate(r.Min, r.Want)
		}
	}
	return span, g.regions.count[eden] > 0
}

// planNextPause sizes eden, and all that follows from it, after a collection.
func (g *g1) planNextPause() {
	var survivors heap.Size
	for r := range g.regions.each {
		if r.kind == survivor {
			survivors += r.used().Size()
		}
	}
	g.policy.sizeEden(g.regions.count[free], g.regions.count[survivor], survivors, g.minimumMixedCost())
	g.refinement.backlog = g.policy.cardBacklog()
	g.env.World.ResizeTLABs(mutator.TLABBudget{Eden: g.regions.bytes(g.policy.edenTarget), Largest: g.regions.size / 2})
}
