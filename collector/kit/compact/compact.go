// Package compact slides marked objects together, in parallel, inside a pause.
//
// It needs no forwarding pointers in the heap. Planning gives each 512-byte
// block a destination and a bit for each live word, so that an object's new
// address is one table entry and a population count away. One more pass then
// both moves the objects and updates their slots.
//
// A [Compactor] is for regions: each worker claims areas in rising order and
// slides them into the areas that it claimed before, so no two ever write the
// same memory. A [Slider] is for contiguous spaces.
//
// Invariants:
//   - The objects that start in one block stay together, and in their order.
//   - Every plan is made before any object moves, and none lands on one that has yet to leave.
package compact

import (
	"math/bits"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Area is memory that no object straddles the ends of. No two areas have objects that start in the same 512 bytes.
type Area struct {
	// Used holds the objects. Compaction moves its End, never past Limit.
	Used  heap.Span
	Limit heap.Address
	// Pinned areas keep their objects in place, and have their gaps filled.
	Pinned bool

	newEnd heap.Address
	next   *Area // in the chain of the worker that claimed it
}

// block describes the live objects that start in 512 bytes.
type block struct {
	// words has a bit for each of their words that is inside the block.
	words uint64
	// destination is where the first of them goes, or zero if they all stay.
	destination heap.Address
}

// Compactor compacts one arena, in one pause after another.
type Compactor struct {
	marks   heap.Bitmap
	blocks  heap.Map[block]
	offsets *offsets.Table
	sliders []*slider
	format  heap.Format

	areas      []Area
	cursor     collector.Cursor
	plan, move func(*collector.Worker)
}

// New returns a compactor that keeps the objects marked in the given bitmap,
// and records where they end up in table.
func New(arena heap.Arena, marks heap.Bitmap, table *offsets.Table, workers int) *Compactor {
	c := &Compactor{marks: marks, blocks: heap.NewLazyMap[block](arena, heap.BitmapBlock), offsets: table, format: arena.Memory.Format()}
	for range workers {
		c.sliders = append(c.sliders, &slider{Compactor: c})
	}
	c.plan = func(w *collector.Worker) { c.sliders[w.Index].plan() }
	c.move = func(w *collector.Worker) { c.sliders[w.Index].move() }
	return c
}

// Compact compacts areas, which hold every marked object, and updates the roots.
// Objects slide towards the front of the list. In parallel, each worker may leave
// one area partly filled; tight uses one worker and leaves no such gap.
func (c *Compactor) Compact(pause *collector.Pause, world *mutator.World, areas []Area, tight bool) {
	c.areas = areas
	c.cursor.Reset(len(areas))
	if tight {
		c.plan(pause.Leader())
		c.move(pause.Leader())
	} else {
		pause.Parallel(c.plan)
		pause.Parallel(c.move)
	}
	c.adjustRoots(world)
}

func (c *Compactor) adjustRoots(world *mutator.World) {
	for _, m := range world.Stopped() {
		for i, root := range m.Stack().Roots {
			m.Stack().SetRoot(i, c.forward(root))
		}
	}
	s := c.sliders[0]
	for _, roots := range [...]mutator.RootSet{world.Roots(), world.WeakRoots()} {
		for piece := range roots.Pieces {
			s.adjust(piece)
		}
	}
	s.flush()
}

// forward returns where the last compaction put a marked object.
func (c *Compactor) forward(object heap.Address) heap.Address {
	b := c.blocks.At(object)
	if b.destination == 0 {
		return object
	}
	before := b.words & (1<<(object/heap.Address(heap.Word)%64) - 1)
	return b.destination.Plus(heap.Size(bits.OnesCount64(before)) * heap.Word)
}

// slider is one worker's part of a compaction.
type slider struct {
	*Compactor
	first *Area

	objects [2][steal.Batch / 2]heap.Address
	pending int
	slots   [2 * steal.Batch]heap.Slot
	entries [2 * steal.Batch]heap.Address
}

// batches visits the marked objects of rest, a batch at a time, while it prefetches the next.
func (s *slider) batches(rest heap.Span, visit func([]heap.Address)) {
	next := s.gather(&rest, 0)
	for turn := 1; len(next) > 0; turn++ {
		batch := next
		next = s.gather(&rest, turn%2)
		visit(batch)
	}
}

func (s *slider) gather(rest *heap.Span, buffer int) []heap.Address {
	batch := s.marks.Gather(rest, s.objects[buffer][:])
	heap.PrefetchObjects(batch)
	return batch
}
