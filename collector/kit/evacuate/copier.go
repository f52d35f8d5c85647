package evacuate

import (
	"sync/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
)

// Copier is one worker's part of an Evacuator.
type Copier struct {
	queue    *steal.Queue
	pool     *steal.Pool
	zones    Zones
	granule  heap.Address
	spaces   Spaces
	offsets  *offsets.Table
	alone    bool
	arena    heap.Span
	format   heap.Format
	slotSize heap.Slot

	discovered *references.List
	jitter     *collector.Jitter
	refusals   *collector.Refusals

	worker  int
	rules   Rules
	buffers [2]buffer
	counts

	// cluster is the memory copied along with one queued slot's target. Below and
	// above say how far such clusters have lately reached, and so what to prefetch.
	cluster      heap.Span
	below, above heap.Size

	// A slot is arriving while its target is fetched, and then waiting if that is yet
	// to be copied. The first few waiting targets have been fetched whole.
	arriving, waiting     edges
	noted                 [steal.Batch]heap.Slot
	waitingCount, fetched int

	near  [nearCapacity]heap.Slot
	runs  [CardChunk / barrier.CardSize]heap.Span
	found offsets.SlotBuffer
}

// Root returns where an object that a root refers to is after the pause.
func (c *Copier) Root(object heap.Address) heap.Address {
	if object == 0 {
		return 0
	}
	zone := c.zones.Of(object)
	if zone&Collected == 0 {
		c.unwatch(object, zone)
		return object
	}
	duplicate, slots := c.forward(object, zone)
	c.copyNear(c.scan(slots, c.format.Ref(object), 0))
	return duplicate
}

// Visit takes on slots of the heap, which are not nil and may point anywhere. It overwrites the slice.
func (c *Copier) Visit(slots []heap.Slot) {
	// No predictor can guess a target's zone, so the slots are sorted without branches.
	format, zones, room, queued, noted := c.format, c.zones, c.queue.Room(len(slots)), 0, 0
	for _, slot := range slots {
		zone := zones.Of(format.Object(slot.Ref()))
		room[queued], slots[noted] = heap.Address(slot), slot
		queued += int(zone & Collected)
		noted += int(count(zone&(Remembered|Watched) != 0))
	}
	c.queue.Filled(queued)
	c.noteAll(slots[:noted])
}

// Trim copies while there are full batches, so that visited slots are still in the cache.
func (c *Copier) Trim() {
	for c.queue.Len() >= steal.Batch {
		c.update(c.queue.Pop())
	}
}

// Drain copies until no worker has anything left.
func (c *Copier) Drain(w *collector.Worker) {
	for finished := false; !finished; {
		finished = !c.step() && c.pool.Finished(w)
	}
}

// step does one piece of work, and reports whether there was any.
func (c *Copier) step() bool {
	busy := c.waitingCount > 0
	batch, chunk := c.queue.Take()
	c.scan(chunk, farFromAll, 0)
	c.update(batch)
	return busy || len(batch) > 0 || chunk.Size() > 0
}

// adopt returns the slots to scan at once, of an object that has just been copied or has failed to be.
func (c *Copier) adopt(object heap.Address, header heap.Header) heap.Slots {
	slots := header.SlotsOf(object)
	if header.Kind() == heap.ReferenceKind && c.discover(heap.Reference(object)) {
		slots.First = slots.First.Next()
	}
	if slots.Size() > steal.ChunkSize {
		c.pool.PushArray(slots)
		return heap.Slots{}
	}
	return slots
}

// note deals with a pointer to an object that stays where it is.
func (c *Copier) note(slot heap.Slot, target heap.Address, zone Zone) {
	c.unwatch(target, zone)
	if zone&Remembered != 0 && slot.Address()^target >= c.granule && c.zones.Of(slot.Address())&(Young|Collected) == 0 {
		c.spaces.Remember(c.worker, slot, target)
	}
}

func (c *Copier) unwatch(object heap.Address, zone Zone) {
	if zone&Watched != 0 {
		atomic.AndUint32(c.zones.flags.At(object), ^uint32(Watched))
	}
}
