package blocks

import "example.com/gclab/heap"

// Census says how much is live in a block, which its line marks would overstate.
// A mark.Marks whose granule is BlockSize is one.
type Census interface {
	Marked(s heap.Span) (bytes heap.Size, objects int)
}

// Sweep frees unmarked lines and large objects, and ends any choice of blocks. It reads no object. It is for pauses.
func (s *Space) Sweep(census Census) {
	for _, c := range s.copiers {
		c.room = heap.Span{}
	}
	clear(s.chosen.Over(s.arena.Span))
	s.freeBlocks, s.used = 0, 0
	s.lowestFree, s.highestFree, s.lowestRecyclable = 0, len(s.blocks)-1, 0
	for i := range s.blocks {
		b := &s.blocks[i]
		switch b.state {
		case recyclable, occupied:
			*b = s.sweepLines(s.span(i, 1), census)
		case largeHead:
			s.sweepLarge(i)
		case free, largeTail:
		}
		if b.state == free {
			s.freeBlocks++
		} else {
			s.used += BlockSize - b.unused
		}
	}
	s.env.SetUsed(s.used)
}

func (s *Space) sweepLines(whole heap.Span, census Census) block {
	b := block{state: occupied}
	for rest := whole; !rest.Empty(); {
		if hole := s.nextHole(&rest); !hole.Empty() {
			s.env.Freed(hole)
			b.state, b.holes = recyclable, b.holes+1
			b.unused, b.largestHole = b.unused+hole.Size(), max(b.largestHole, hole.Size())
		}
	}
	if b.unused == BlockSize {
		return block{state: free}
	}
	b.live, _ = census.Marked(whole)
	return b
}
