package blocks

import "example.com/gclab/heap"

// Cursor is one mutator's allocator. It takes a lock for each block, and none for a hole.
type Cursor struct {
	space *Space
	// overflow is for objects of more than a line that miss the main hole, which is then kept for smaller ones.
	main, overflow position
}

// position is what is left of a hole, and the part of its block that is yet to be searched.
type position struct{ hole, rest heap.Span }

// NewCursor returns a cursor that has no block.
func (s *Space) NewCursor() Cursor { return Cursor{space: s} }

// Allocate returns between least and want bytes, or nothing if it is time to collect.
func (c *Cursor) Allocate(least, want heap.Size) heap.Span {
	if least > LargestSmall {
		return c.space.allocateLarge(least)
	}
	if left := c.main.hole.Size(); left < least && left < LineSize {
		c.advanceMain()
	}
	switch {
	case c.main.hole.Size() >= least:
		return c.main.hole.Take(min(want, LargestSmall))
	case c.overflow.hole.Size() >= least || c.advanceOverflow(least):
		return c.overflow.hole.Take(least)
	case c.search(&c.main, least):
		return c.main.hole.Take(min(want, LargestSmall))
	default:
		return heap.Span{}
	}
}

// Retire gives up the cursor's blocks, whose holes the next sweep finds again. It must come before ClearMarks and Sweep.
func (c *Cursor) Retire() { c.main, c.overflow = position{}, position{} }

// advanceMain fills holes before it starts on a free block.
func (c *Cursor) advanceMain() {
	if !c.search(&c.main, LineSize) && !c.recycle(&c.main, LineSize) {
		c.startFree(&c.main)
	}
}

// advanceOverflow prefers a free block, where it need pass over no hole.
func (c *Cursor) advanceOverflow(least heap.Size) bool {
	return c.search(&c.overflow, least) || c.startFree(&c.overflow) || c.recycle(&c.overflow, least)
}

// search moves on to the next hole of this size in the same block, if there is one.
func (c *Cursor) search(p *position, least heap.Size) bool {
	for rest := p.rest; !rest.Empty(); {
		if hole := c.space.nextHole(&rest); hole.Size() >= least {
			*p = position{hole, rest}
			return true
		}
	}
	return false
}

func (c *Cursor) recycle(p *position, least heap.Size) bool {
	recycled := c.space.takeRecyclable(least)
	if recycled.Empty() {
		return false
	}
	p.rest = recycled
	return c.search(p, least)
}

func (c *Cursor) startFree(p *position) bool {
	whole := c.space.takeFree(c.space.headroom)
	if !whole.Empty() {
		*p = position{hole: whole}
	}
	return !whole.Empty()
}
