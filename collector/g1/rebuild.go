package g1

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/collector/kit/remembered"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
)

func (g *g1) rebuild(w *collector.Worker) {
	g.cycle.cursor.Reset(len(g.regions.all))
	g.cycle.gang.Run(w, g.rebuildAndScrub)
	w.Breakpoint(collector.During(rebuildPhase)) // if there were no old regions
}

// rebuildAndScrub finds the pointers that were there at Remark into the regions that it
// began to track; refinement and evacuation record the later ones. It also turns
// dead objects into fillers, so that cards can be scanned without the bitmap again.
//
// It needs no fence against mutators: a store that it misses leaves a dirty card,
// which is scanned after Remark has begun to track those regions.
//
// A pause may free a region whenever the worker yields, which zeroes its rebuildTop.
func (g *g1) rebuildAndScrub(w *collector.Worker) {
	var found offsets.SlotBuffer
	additions := remembered.Additions{To: g.remsets}
	for i := range g.cycle.cursor.Claims {
		r := &g.regions.all[i]
		if r.rebuildTop == 0 {
			continue
		}
		if r.kind == old {
			g.scrub(w, r)
			w.Breakpoint(collector.During(rebuildPhase))
		} else if r.first.Start.Header().Kind() == heap.PrimitiveArray {
			continue
		}
		for at := r.Start; at < r.rebuildTop && g.cycle.updatesSets; at = at.Plus(offsets.Window) {
			heap.SpanOf(at.Plus(offsets.Window), offsets.Window).Prefetch()
			g.rememberAll(&additions, g.slotsIn(found[:0], heap.Span{Start: at, End: min(at.Plus(offsets.Window), r.rebuildTop)}))
			additions.Flush()
			w.Yield()
		}
	}
}

// scrub runs beside refinement, which cannot meet a gap half filled: until Cleanup it
// finds the objects below the top at mark start by the bitmap, and reads no dead one.
func (g *g1) scrub(w *collector.Worker, r *region) {
	rest := heap.Span{Start: r.Start, End: max(r.Start, g.marks.Limit(r.Start))}
	if marked, _ := g.marks.Marked(r.Span); marked == rest.Size() {
		return
	}
	var batch [steal.Batch]heap.Address
	dead := r.Start
	for !rest.Empty() {
		live := g.marks.Bitmap.Gather(&rest, batch[:])
		heap.Prefetch(live)
		for _, object := range live {
			g.scrubGap(heap.Span{Start: dead, End: object})
			dead = object.Plus(object.ObjectSize())
		}
		if w.Yield() && r.rebuildTop == 0 {
			return
		}
	}
	g.scrubGap(heap.Span{Start: dead, End: rest.End})
}

func (g *g1) scrubGap(dead heap.Span) {
	if !dead.Empty() {
		g.env.Freed(dead)
		g.offsets.Fill(dead)
	}
}
