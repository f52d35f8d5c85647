package g1

import (
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/remembered"
	"example.com/gclab/heap"
)

// mergeHeapRoots turns every place that may point into the collection set into
// a dirty card, so that each is scanned once. The scan records afresh what is
// still of interest, so the merged sets are emptied. It returns about how many
// of the cards are owed to the young regions.
func (g *g1) mergeHeapRoots() (youngCards int) {
	y := &g.young
	y.dirty = y.dirty[:0]
	youngCards = g.refinement.takePending() + g.remsets.Len(g.youngSet())
	g.counters.remembered.Set(uint64(g.remsets.Total()))
	g.mergeSet(g.youngSet())
	for _, r := range y.collected {
		g.mergeSet(r.set())
	}
	for _, r := range y.watched {
		g.mergeSet(r.set())
	}
	y.cursor.Reset(len(y.dirty) * int(g.regions.size/evacuate.CardChunk))
	return youngCards
}

func (g *g1) mergeSet(set remembered.SetID) {
	if g.remsets.Len(set) == 0 {
		return
	}
	for r := range g.regions.each {
		if g.isRootSource(r) && g.remsets.Merge(set, r.Span, g.cards) {
			g.scanLater(r)
		}
	}
	g.remsets.Clear(set)
}

// isRootSource weeds out cards that have outlived their region's contents.
func (g *g1) isRootSource(r *region) bool {
	return r.isOld() && g.zones.Of(r.Start)&evacuate.Collected == 0
}

// scanLater notes the top now: above it, workers will have half-filled buffers.
func (g *g1) scanLater(r *region) {
	if r.scanTop == 0 && g.isRootSource(r) {
		r.scanTop = r.top
		g.young.dirty = append(g.young.dirty, r)
	}
}

func (g *g1) scanCards(copier *evacuate.Copier) {
	y := &g.young
	chunks := int(g.regions.size / evacuate.CardChunk)
	for i := range y.cursor.Claims {
		r := y.dirty[i/chunks]
		copier.ScanCards(g.cards, r.Start.Plus(heap.Size(i%chunks)*evacuate.CardChunk), r.scanTop, y.parse)
		copier.Trim()
	}
}
