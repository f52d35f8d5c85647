package g1

import (
	"errors"
	"fmt"
	"slices"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// Survey implements collector.Collector.
func (g *g1) Survey(extents []metrics.Extent) []metrics.Extent {
	g.mu.Lock()
	defer g.mu.Unlock()
	for r := range g.regions.each {
		used := r.used().Size()
		extents = append(extents, metrics.Extent{
			Space: kindNames[r.kind], Offset: r.Start.Since(g.arena.Start), Size: r.Size(), Used: used, Live: used - r.dead,
		})
	}
	return extents
}

// CheckObject implements collector.Inspector.
func (g *g1) CheckObject(object heap.Address) (heap.Span, error) {
	if !g.arena.Contains(object) {
		return heap.Span{}, errors.New("allocated: the address is outside the heap")
	}
	r := g.regions.of(object)
	extent := r.used()
	switch {
	case !extent.Contains(object):
		return extent, fmt.Errorf("allocated: the address is above the top of region %d, or that is free", r.index)
	case r.kind == humongous && object != r.first.Start:
		return extent, fmt.Errorf("allocated: the address is inside the humongous object of region %d", r.first.index)
	case g.cycle.stage == rebuilding && !g.marks.IsLive(object):
		return extent, errors.New("marked: marking has ended without this object")
	case r.isYoung() != (g.cards.Load(object) == youngCard):
		return extent, fmt.Errorf("young card: the card disagrees with region %d", r.index)
	case r.kind == humongous:
		for i := r.index; i < len(g.regions.all) && g.regions.all[i].first == r; i++ {
			extent.End = g.regions.all[i].top
		}
	case r.kind == old:
		return extent, g.offsets.Check(object, r.top)
	}
	return extent, nil
}

// CheckEdge implements collector.Inspector.
func (g *g1) CheckEdge(slot heap.Slot, target heap.Address) error {
	from, to := g.regions.of(slot.Address()), g.regions.of(target)
	set := to.set()
	if to.isYoung() {
		set = g.youngSet()
	} else if to.tracking != complete {
		return nil
	}
	dirty := slices.ContainsFunc(g.tables, func(t barrier.CardTable) bool { return t.Load(slot.Address()) == barrier.Dirty })
	if from.isYoung() || from == to || dirty || g.remsets.Contains(set, slot.Address()) {
		return nil
	}
	return fmt.Errorf("remembered: a slot in region %d points into region %d, but its card is neither dirty nor remembered",
		from.index, to.index)
}
