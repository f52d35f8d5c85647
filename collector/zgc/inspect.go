package zgc

import (
	"cmp"
	"errors"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// Survey implements collector.Collector.
func (z *core) Survey(extents []metrics.Extent) []metrics.Extent {
	a := z.pages
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, p := range a.all {
		space, used := classNames[p.class], p.used().Size()
		if z.remembered != nil {
			space = p.age.space()
		}
		extents = append(extents, metrics.Extent{
			Space: space, Offset: p.Start.Since(z.arena.Start), Size: p.Size(), Used: used, Live: used.Minus(p.dead + heap.Size(p.moved.Load())),
		})
	}
	return extents
}

// CheckObject implements collector.Inspector.
func (z *core) CheckObject(object heap.Address) (heap.Span, error) {
	p := z.pages.pageOf(object)
	if p == nil || !p.used().Contains(object) {
		return heap.Span{}, errors.New("allocated: the address is in no page, or above its top")
	}
	g := z.generations[p.age.generation()]
	marked := g.marks.Bitmap.IsSet(object) || g.references != nil && g.finalizable.marks.Bitmap.IsSet(object)
	if g.phase != marking && p.born != z.pages.cycles[g.id] && !marked {
		return heap.Span{}, errors.New("marked: marking has ended without this object")
	}
	return p.used(), nil
}

// checkGood is for verification, of an object that a pointer leads to with no table.
func (g *generation) checkGood(object heap.Address) error {
	if f := g.set.forwardingOf(object); g.phase == relocating && f != nil && f.users.Load() > 0 {
		return errors.New("forwarded: a good pointer leads into a page that awaits relocation")
	}
	return nil
}

// resolve is find for verification. The forwarding may be nil.
func (f *forwarding) resolve(object heap.Address) (heap.Address, error) {
	if f == nil {
		return object, nil
	}
	to := f.find(object)
	if to == 0 && f.users.Load() == 0 {
		return 0, errors.New("forwarded: the page was relocated without this object")
	}
	return cmp.Or(to, object), nil
}
