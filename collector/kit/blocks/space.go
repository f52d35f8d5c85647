// Package blocks is the heap of the Immix family: equal blocks that are made of lines.
//
// A mutator's [Cursor] takes a block at a time, and bumps through its holes, the runs of
// free lines. A large object has a run of whole blocks to itself, and never moves. A collection
//
//  1. retires the cursors and, unless its marks are sticky, calls [Space.ClearMarks];
//  2. may choose blocks to empty, with [Space.ChooseFragmented];
//  3. passes every live object to [Space.Mark], having copied it with a [Copier] or not;
//  4. calls [Space.Sweep].
//
// The space calls Env.Freed and Env.SetUsed itself. It cannot be walked from object to object.
//
// Invariants:
//   - Between two sweeps a block is handed out at most once, so its owner needs no lock.
//   - Line marks change only in pauses. Copies go into free blocks, whose marks do not matter.
//   - allocated: a reachable object lies in a block that was handed out, or in marked lines.
package blocks

import (
	"sync"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
)

// The sizes of things.
const (
	BlockSize = 32 * heap.KiB
	LineSize  = heap.KiB / 4
	// LargestSmall is the largest object that lives in lines. No TLAB may be larger.
	LargestSmall = BlockSize / 2

	linesPerBlock = int(BlockSize / LineSize)
)

type state uint8

const (
	free state = iota
	// recyclable blocks have holes, and have not been handed out since the last sweep.
	recyclable
	// occupied blocks are full, or have been handed out.
	occupied
	// largeHead is the first block of a large object, and largeTail any other.
	largeHead
	largeTail
)

type block struct {
	state state
	// holes, largestHole, unused and live are as the last sweep found them. Unused
	// is zero once the block is handed out, and live then counts its holes too.
	holes                     int
	largestHole, unused, live heap.Size
	// run is the number of blocks that a largeHead starts.
	run int
}

// Space is all the blocks of an arena.
type Space struct {
	env     *collector.Env
	arena   heap.Arena
	lines   heap.Map[byte]
	chosen  heap.Map[bool]
	copiers []*Copier
	// headroom is the number of free blocks that only copiers may take.
	headroom int

	mu         sync.Mutex
	blocks     []block
	freeBlocks int
	used       heap.Size
	// No free block lies outside lowestFree to highestFree, and no recyclable one below lowestRecyclable.
	lowestFree, highestFree, lowestRecyclable int
}

// New returns an empty space, which keeps headroom bytes back for copies. The arena must be aligned whole blocks.
func New(env *collector.Env, arena heap.Arena, headroom heap.Size) *Space {
	count := int(arena.Size() / BlockSize)
	return &Space{
		env: env, arena: arena, headroom: int(headroom.AlignUp(BlockSize) / BlockSize),
		lines: heap.NewMap[byte](arena, LineSize), chosen: heap.NewMap[bool](arena, BlockSize),
		blocks: heap.NewTable[block](arena.Memory, count), freeBlocks: count, highestFree: count - 1,
	}
}

// Free returns the memory that mutators have yet to be handed, in free blocks and in holes.
func (s *Space) Free() heap.Size {
	s.mu.Lock()
	defer s.mu.Unlock()
	return (s.arena.Size() - s.used).Minus(heap.Size(min(s.headroom, s.freeBlocks)) * BlockSize)
}

// span returns the memory of count blocks from the first.
func (s *Space) span(first, count int) heap.Span {
	return heap.SpanOf(s.arena.Start.Plus(heap.Size(first)*BlockSize), heap.Size(count)*BlockSize)
}

// takeFree hands out the lowest free block, unless no more than keep are left.
func (s *Space) takeFree(keep int) heap.Span {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.freeBlocks <= keep {
		return heap.Span{}
	}
	for s.blocks[s.lowestFree].state != free {
		s.lowestFree++
	}
	s.blocks[s.lowestFree] = block{state: occupied, live: BlockSize}
	s.freeBlocks--
	s.addUsed(BlockSize)
	return s.span(s.lowestFree, 1)
}

// takeRecyclable hands out the lowest block that has a hole of this size.
func (s *Space) takeRecyclable(least heap.Size) heap.Span {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.lowestRecyclable < len(s.blocks) && s.blocks[s.lowestRecyclable].state != recyclable {
		s.lowestRecyclable++
	}
	for i := s.lowestRecyclable; i < len(s.blocks); i++ {
		if b := &s.blocks[i]; b.state == recyclable && b.largestHole >= least {
			s.addUsed(b.unused)
			b.state, b.live, b.unused = occupied, b.live+b.unused, 0
			return s.span(i, 1)
		}
	}
	return heap.Span{}
}

func (s *Space) addUsed(size heap.Size) {
	s.used += size
	s.env.SetUsed(s.used)
}
