package g1

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/heap"
)

// keepFailedRegions makes old regions of those in which some object could not be copied.
func (g *g1) keepFailedRegions(p *collector.Pause) {
	y := &g.young
	y.failed = y.failed[:0]
	for _, r := range y.collected {
		if g.zones.Of(r.Start)&evacuate.Failed != 0 {
			y.failed = append(y.failed, r)
			if r.isYoung() {
				g.policy.oldGrowth += g.regions.size
			}
			// An old region's dirty cards were not scanned, since it was being evacuated.
			g.setCards(r.Span, barrier.Clean)
			g.become(r, old)
		}
	}
	if len(y.failed) == 0 {
		return
	}
	y.cursor.Reset(len(y.failed))
	p.Parallel(y.restoreTask)
	p.EvacuationFailed = true
	g.counters.failed.Inc()
}

// restoreShare gives failed regions what old ones have: plain headers, no gaps,
// offsets, and their outgoing pointers in remembered sets.
func (g *g1) restoreShare(w *collector.Worker) {
	y := &g.young
	var buffer offsets.SlotBuffer
	found := buffer[:0]
	kept := func(object heap.Span) {
		g.offsets.Record(object)
		for rest := object.Start.Header().SlotsOf(object.Start); rest.Size() > 0; {
			g.rememberAll(&y.additions[w.Index], rest.Take(offsets.Window).AppendFilled(found))
		}
	}
	for i := range y.cursor.Claims {
		evacuate.Restore(y.failed[i].used(), kept, g.scrubGap)
	}
	y.additions[w.Index].Flush()
}
