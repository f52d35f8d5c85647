package blocks

import "example.com/gclab/heap"

// Chosen returns the table that ChooseFragmented fills and Sweep clears, for a mark.Copying.
func (s *Space) Chosen() heap.Map[bool] { return s.chosen }

// ChooseFragmented chooses blocks to empty, and reports whether there are any. It takes those in which the
// last sweep found the most holes, at least leastHoles, while the free blocks can take all that may be live
// in them. It is for pauses.
func (s *Space) ChooseFragmented(leastHoles int) (found bool) {
	var liveByHoles [linesPerBlock/2 + 1]heap.Size
	for i := range s.blocks {
		liveByHoles[s.blocks[i].holes] += s.blocks[i].live
	}
	// All blocks with more holes than the threshold fit. Those with just that many share the rest.
	room, threshold := heap.Size(s.freeBlocks)*BlockSize, len(liveByHoles)-1
	for ; threshold > max(1, leastHoles) && liveByHoles[threshold] <= room; threshold-- {
		room -= liveByHoles[threshold]
	}
	chosen := s.chosen.Over(s.arena.Span)
	for i := range s.blocks {
		b := &s.blocks[i]
		if chosen[i] = b.holes > threshold; b.holes == threshold && b.live <= room {
			chosen[i], room = true, room-b.live
		}
		found = found || chosen[i]
	}
	return found
}

// Copier is one worker's memory for copies in a pause: free blocks, the headroom included. It is a forward.Allocator.
type Copier struct {
	space *Space
	room  heap.Span
	_     [64]byte // keeps workers off each other's cache lines
}

// NewCopier is for a collector that is being built.
func (s *Space) NewCopier() *Copier {
	c := &Copier{space: s}
	s.copiers = append(s.copiers, c)
	return c
}

// Allocate returns room for a copy, or zero. A large object gets none.
func (c *Copier) Allocate(size heap.Size) heap.Address {
	if size > LargestSmall || c.space.env.Refusals.Next() {
		return 0
	}
	if c.room.Size() < size {
		whole := c.space.takeFree(0)
		if whole.Empty() {
			return 0
		}
		c.room = whole
	}
	return c.room.Take(size).Start
}

// Retract takes back what Allocate last returned.
func (c *Copier) Retract(room heap.Span) { c.room.Start = room.Start }
