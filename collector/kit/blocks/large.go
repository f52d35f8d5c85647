package blocks

import "example.com/gclab/heap"

// allocateLarge takes the highest run of free blocks that fits. Small objects take
// the lowest blocks, so the two kinds break up each other's memory as little as can be.
func (s *Space) allocateLarge(size heap.Size) heap.Span {
	count := int(size.AlignUp(BlockSize) / BlockSize)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.freeBlocks-count < s.headroom {
		return heap.Span{}
	}
	for s.blocks[s.highestFree].state != free {
		s.highestFree--
	}
	for first, run := s.highestFree, 0; first >= s.lowestFree; first-- {
		if run++; s.blocks[first].state != free {
			run = 0
		} else if run == count {
			return s.takeRun(first, count, size)
		}
	}
	return heap.Span{}
}

func (s *Space) takeRun(first, count int, size heap.Size) heap.Span {
	s.blocks[first] = block{state: largeHead, run: count, live: size}
	for i := 1; i < count; i++ {
		s.blocks[first+i].state = largeTail
	}
	run := s.span(first, count)
	s.freeBlocks -= count
	s.addUsed(run.Size())
	return run.Take(size)
}

// sweepLarge frees the run that starts at a block, unless its object is marked.
func (s *Space) sweepLarge(first int) {
	count := s.blocks[first].run
	if run := s.span(first, count); *s.lines.At(run.Start) == unmarked {
		s.env.Freed(run)
		clear(s.blocks[first : first+count])
	}
}
