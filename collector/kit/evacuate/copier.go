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

// nearby is how close an object must be to the one that refers to it to be
// copied at once rather than queued. It has probably been prefetched, and
// objects that were allocated together stay together.
const nearby = 128

// Targets are prefetched a step at a time, some steps ahead: more at once would
// wait for memory instead of overlapping with the copying.
const (
	maxStep    = 8
	stepBytes  = heap.KiB
	stepsAhead = 4
	maxCluster = heap.KiB + 128
)

// Copier is one worker's part of an Evacuator.
type Copier struct {
	queue   *steal.Queue
	pool    *steal.Pool
	zones   Zones
	granule heap.Address
	spaces  Spaces
	offsets *offsets.Table
	alone   bool
	arena   heap.Span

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

	near    [32]heap.Slot
	targets [steal.Batch]heap.Address
	runs    [CardChunk / barrier.CardSize]heap.Span
	found   offsets.SlotBuffer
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
	c.trace(slots, object, 0)
	return duplicate
}

// Visit takes on slots of the heap, which are not nil and may point anywhere. It overwrites the slice.
func (c *Copier) Visit(slots []heap.Slot) {
	// No predictor can guess a target's zone, so the slots are sorted without branches.
	zones, room, queued, noted := c.zones, c.queue.Room(len(slots)), 0, 0
	for _, slot := range slots {
		zone := zones.Of(slot.Target())
		room[queued], slots[noted] = heap.Address(slot), slot
		queued += int(zone & Collected)
		if zone&(Remembered|Watched) != 0 {
			noted++
		}
	}
	c.queue.Filled(queued)
	for _, slot := range slots[:noted] {
		target := slot.Target()
		if zone := zones.Of(target); zone&Collected == 0 {
			c.note(slot, target, zone)
		}
	}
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
	batch, chunk := c.queue.Take()
	c.trace(chunk, 0, 0)
	c.update(batch)
	return len(batch) > 0 || chunk.Size() > 0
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

// update points a batch of slots at the copies of their targets.
func (c *Copier) update(batch []heap.Address) {
	targets := c.targets[:len(batch)]
	for i, slot := range batch {
		targets[i] = heap.Slot(slot).Target()
	}
	var below, above heap.Size
	step := min(max(1, int(stepBytes/(c.below+c.above+1))), maxStep)
	fetched, due := 0, 0
	for i, slot := range batch {
		if i == due {
			until := min(i+stepsAhead*step, len(targets))
			heap.PrefetchAround(targets[fetched:until], c.below, c.above)
			fetched, due = until, i+step
		}
		c.cluster = heap.Span{Start: targets[i], End: targets[i]}
		c.near[0] = heap.Slot(slot)
		c.trace(heap.Slots{}, 0, 1)
		below += min(targets[i].Since(c.cluster.Start), maxCluster)
		above += min(c.cluster.End.Since(targets[i]), maxCluster)
	}
	if n := heap.Size(len(batch)); n > 2*maxStep {
		c.below, c.above = 2*below/n, min(2*above/n, maxCluster)
	}
}

// trace scans the slots of a copy of origin, and then updates the near slots, whose targets' slots it scans in turn.
func (c *Copier) trace(slots heap.Slots, origin heap.Address, nearCount int) {
	for {
		for slot := slots.First; slot < slots.End; slot = slot.Next() {
			target := slot.Target()
			if target == 0 {
				continue
			}
			switch zone := c.zones.Of(target); {
			case zone&Collected == 0:
				if zone&(Remembered|Watched) != 0 {
					c.note(slot, target, zone)
				}
			case target-origin+nearby < 2*nearby && nearCount < len(c.near):
				c.near[nearCount] = slot
				nearCount++
			default:
				c.queue.Push(heap.Address(slot))
			}
		}
		if nearCount == 0 {
			return
		}
		nearCount--
		slot := c.near[nearCount]
		origin, slots = slot.Target(), heap.Slots{}
		if zone := c.zones.Of(origin); zone&Collected != 0 {
			var target heap.Address
			target, slots = c.forward(origin, zone)
			slot.SetTarget(target)
			if zone = c.zones.Of(target); zone&Remembered != 0 && c.zones.Of(slot.Address())&Young == 0 {
				c.note(slot, target, zone)
			}
		}
	}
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
