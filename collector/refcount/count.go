package refcount

import (
	"slices"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
)

// count is an object's reference count, in a side table. One that reaches the
// top sticks there, until a trace counts afresh.
type count uint8

const stuck count = 255

// count is one pause of counting. All increments come before any decrement, so a count that reaches zero stays there.
func (c *counter) count(p *collector.Pause, cause string) {
	p.Name, p.Cause = countPause, cause
	world := c.Env.World
	world.RetireTLABs()
	world.FlushBarriers()
	before := c.space.Free()

	previous := len(c.roots)
	c.slots.Drain(c.countChanged)
	c.countRoots()
	c.countFresh()
	c.overwritten.Drain(c.release)
	for roots := range slices.Chunk(c.roots[:previous], logSize) {
		c.release(roots)
	}
	c.roots = c.roots[:copy(c.roots, c.roots[previous:])]

	// Only weak roots are left to clear: counting discovers no reference, and ages none.
	c.references.Settle(counted{counter: c})
	c.freed.Add(uint64(c.space.Free() - before))
	c.pauses.Inc()
	c.reportUsed()
}

func (c *counter) reportUsed() { c.Env.SetUsed(c.space.Size() - c.space.Free()) }

func (c *counter) increment(object heap.Address) {
	if object != 0 && *c.counts.At(object) != stuck {
		*c.counts.At(object)++
	}
}

func (c *counter) decrement(object heap.Address) {
	if object != 0 && *c.counts.At(object) != stuck {
		if *c.counts.At(object)--; *c.counts.At(object) == 0 {
			c.doomed = heap.Append(c.Env.Memory, c.doomed, object)
		}
	}
}

func (c *counter) incrementTargets(object heap.Address) {
	slots := object.Header().SlotsOf(object)
	for slot := slots.First; slot < slots.End; slot = slot.Next() {
		c.increment(slot.Target())
	}
}

// countChanged counts what some logged slots hold now.
func (c *counter) countChanged(slots []heap.Address) {
	c.prefetch(slots, c.unlogged.Locate)
	for i, slot := range slots {
		c.unlogged.SetAlone(heap.Slot(slot))
		slots[i] = heap.Slot(slot).Target()
		c.lines[i] = c.counts.Locate(slots[i])
	}
	heap.Prefetch(c.lines[:len(slots)])
	for _, target := range slots {
		c.increment(target)
	}
}

// release takes a count from each of some objects, and frees what that dooms.
func (c *counter) release(objects []heap.Address) {
	c.prefetch(objects, c.counts.Locate)
	for _, object := range objects {
		c.decrement(object)
	}
	c.freeDoomed()
}

// prefetch loads at most logSize addresses, and their entries in a side table.
func (c *counter) prefetch(addresses []heap.Address, entry func(heap.Address) heap.Address) {
	for i, a := range addresses {
		c.lines[2*i], c.lines[2*i+1] = a, entry(a)
	}
	heap.Prefetch(c.lines[:2*len(addresses)])
}

// countRoots counts each root until the next pause, as if it were a slot.
func (c *counter) countRoots() {
	first := len(c.roots)
	for _, m := range c.Env.World.Stopped() {
		for _, root := range m.Stack().Roots {
			c.roots = heap.Append(c.Env.Memory, c.roots, root)
		}
	}
	for piece := range c.Env.World.Roots().Pieces {
		for slot := piece.First; slot < piece.End; slot = slot.Next() {
			c.roots = heap.Append(c.Env.Memory, c.roots, slot.Target())
		}
	}
	for _, root := range c.roots[first:] {
		c.increment(root)
	}
}

// countFresh does the last increments, for the slots of new objects. It then frees
// those that nothing refers to, since no decrement would ever lead to them.
func (c *counter) countFresh() {
	for _, span := range c.fresh {
		c.unlogged.SetAll(span, true)
		for object := span.Start; object < span.End; object = object.Plus(object.ObjectSize()) {
			c.incrementTargets(object)
			c.doomed = heap.Append(c.Env.Memory, c.doomed, object)
		}
	}
	c.fresh, c.freshSize = c.fresh[:0], 0
	c.doomed = slices.DeleteFunc(c.doomed, func(object heap.Address) bool { return *c.counts.At(object) > 0 })
	c.freeDoomed()
}

// freeDoomed frees objects, which may doom the objects that they refer to.
func (c *counter) freeDoomed() {
	// Neighbours often die together, and are then freed as one block.
	var run heap.Span
	for len(c.doomed) > 0 {
		last := len(c.doomed) - 1
		object := heap.SpanOf(c.doomed[last], c.doomed[last].ObjectSize())
		c.doomed = c.doomed[:last]
		slots := object.Start.Header().SlotsOf(object.Start)
		for slot := slots.First; slot < slots.End; slot = slot.Next() {
			c.decrement(slot.Target())
		}
		c.Env.Freed(object)
		switch {
		case object.End == run.Start:
			run.Start = object.Start
		case object.Start == run.End:
			run.End = object.End
		default:
			c.space.Release(run)
			run = object
		}
	}
	c.space.Release(run)
}

// counted is the counts as reference processing sees them.
type counted struct {
	references.InPause
	*counter
}

func (c counted) Reached(_ heap.Slot, p heap.Pointer, _ heap.Strength) bool {
	return *c.counts.At(p.Address()) > 0
}

func (counted) Revive(heap.Slot) {}

func (counted) Finish() {}
