package evacuate

import (
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
)

// A batch of slots goes through short loops that each do one thing. No predictor can guess where a
// slot leads, so each loop writes every slot to all the lists that it may belong in, and counts it in one.

// nearby is how many words from its referrer an object may be, to be copied at once rather than
// queued. It has probably been prefetched, and objects that were allocated together stay together.
const nearby = 16

// Targets are prefetched a step at a time, some steps ahead: more at once would
// wait for memory instead of overlapping with the copying.
const (
	maxStep    = 8
	stepBytes  = heap.KiB
	stepsAhead = 4
	maxCluster = heap.KiB + 128
)

// edges is a list of slots, each with where it leads.
type edges struct {
	slots   [steal.Batch]heap.Slot
	targets [steal.Batch]heap.Address
}

func (e *edges) set(i uint, slot heap.Slot, target heap.Address) {
	e.slots[i%steal.Batch], e.targets[i%steal.Batch] = slot, target
}

func count(condition bool) (n uint) {
	if condition {
		n = 1
	}
	return n
}

// update points a batch of slots at the copies of their targets, or leaves them waiting for the next call.
// The slots that were waiting are dealt with while the new targets are on their way from memory.
func (c *Copier) update(batch []heap.Address) {
	collected := c.sort(batch)
	heap.Prefetch(c.arriving.targets[:collected])
	c.copyWaiting()
	c.updateForwarded(collected)
	c.fetched = min(stepsAhead*c.stepLength(), c.waitingCount)
	heap.PrefetchAround(c.waiting.targets[:c.fetched], c.below, c.above)
}

func (c *Copier) stepLength() int { return min(max(1, int(stepBytes/(c.below+c.above+1))), maxStep) }

// sort lists as arriving the slots that point into the collection set, and notes the others.
func (c *Copier) sort(batch []heap.Address) (collected uint) {
	format, zones, noted := c.format, c.zones, uint(0)
	for _, entry := range batch {
		slot := heap.Slot(entry)
		target := format.Object(slot.Ref())
		zone := zones.Of(target)
		c.arriving.set(collected, slot, target)
		collected += uint(zone & Collected)
		c.noted[noted%steal.Batch] = slot
		noted += count(zone&(Remembered|Watched) != 0)
	}
	c.noteAll(c.noted[:noted])
	return collected
}

func (c *Copier) noteAll(slots []heap.Slot) {
	for _, slot := range slots {
		target := c.format.Object(slot.Ref())
		if zone := c.zones.Of(target); zone&Collected == 0 {
			c.note(slot, target, zone)
		}
	}
}

// updateForwarded deals with the arriving slots whose targets have been copied already, and leaves the others waiting.
func (c *Copier) updateForwarded(n uint) {
	zones, left, noted := c.zones, uint(0), uint(0)
	for i, slot := range c.arriving.slots[:n] {
		target := c.arriving.targets[i]
		header := target.Header()
		c.waiting.set(left, slot, target)
		moved := count(header.Forwarded())
		left += 1 - moved
		// A slot that another worker has too may be set back here, but then it is waiting, and is set again.
		target ^= (target ^ header.Forwardee()) & -heap.Address(moved)
		slot.SetTarget(target)
		c.noted[noted%steal.Batch] = slot
		noted += count(zones.Of(target)&Remembered != 0)
	}
	c.waitingCount = int(left)
	c.noteAll(c.noted[:noted])
}

// copyWaiting copies the target of each waiting slot, with the objects near it.
func (c *Copier) copyWaiting() {
	slots, targets := c.waiting.slots[:c.waitingCount], c.waiting.targets[:c.waitingCount]
	var below, above, lowest, highest heap.Size
	step := c.stepLength()
	fetched, due := c.fetched, step
	for i, slot := range slots {
		if i == due {
			until := max(fetched, min(i+stepsAhead*step, len(targets)))
			heap.PrefetchAround(targets[fetched:until], c.below, c.above)
			fetched, due = until, i+step
		}
		c.cluster = heap.Span{Start: targets[i], End: targets[i]}
		c.near[0] = slot
		c.copyNear(1)
		down, up := min(targets[i].Since(c.cluster.Start), maxCluster), min(c.cluster.End.Since(targets[i]), maxCluster)
		below, above, lowest, highest = below+down, above+up, max(lowest, down), max(highest, up)
	}
	if n := heap.Size(len(slots)); n > maxStep {
		c.below, c.above = min(2*below/n, lowest), min(2*above/n, highest)
	}
}

// copyNear updates the near slots, whose targets' slots it scans in turn.
func (c *Copier) copyNear(near uint) {
	for near > 0 {
		near--
		slot := c.near[near%nearCapacity]
		r := slot.Ref()
		origin := c.format.Object(r)
		zone := c.zones.Of(origin)
		if zone&Collected == 0 {
			c.note(slot, origin, zone)
			continue
		}
		target, slots := c.forward(origin, zone)
		slot.SetTarget(target)
		if zone = c.zones.Of(target); zone&Remembered != 0 && c.zones.Of(heap.Address(slot))&Young == 0 {
			c.note(slot, target, zone)
		}
		if slots.First < slots.End {
			near = c.scan(slots, r, near)
		}
	}
}

const nearCapacity = 32

// scan queues the slots of a copy of origin, but adds to the near ones those that lead close to it.
// Which those are is much the same from one object to the next, so here a branch is the cheaper.
func (c *Copier) scan(slots heap.Slots, origin heap.Ref, near uint) uint {
	for slot := slots.First; slot < slots.End; slot += c.slotSize {
		if r := slot.Ref(); r-origin+nearby < 2*nearby && near < nearCapacity {
			c.near[near] = slot
			near++
		} else {
			c.queue.PushIf(heap.Address(slot), r != 0)
		}
	}
	return near
}

// farFromAll is the origin of slots that are all to be queued.
const farFromAll heap.Ref = 1 << 63
