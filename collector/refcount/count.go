package refcount

import (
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

	c.slots.Drain(func(slot heap.Address) {
		c.changed.UnsetAlone(slot)
		c.increment(heap.Slot(slot).Load().Address())
	})
	previous := len(c.roots)
	c.countRoots()
	c.doomUncounted()
	for _, root := range c.roots[:previous] {
		c.decrement(root)
	}
	c.roots = c.roots[:copy(c.roots, c.roots[previous:])]
	c.overwritten.Drain(c.decrement)
	c.freeDoomed()

	// Only weak roots are left to clear: counting discovers no reference, and ages none.
	c.references.Settle(counted{counter: c})
	c.freed.Add(uint64(c.space.Free() - before))
	c.pauses.Inc()
	c.reportUsed()
}

func (c *counter) reportUsed() {
	c.Env.SetUsed(c.space.Size() - c.space.Free())
	c.Env.Collected(c.Env.Used())
}

func (c *counter) increment(object heap.Address) {
	if object != 0 && *c.counts.At(object) != stuck {
		*c.counts.At(object)++
	}
}

func (c *counter) decrement(object heap.Address) {
	if object != 0 && *c.counts.At(object) != stuck {
		if *c.counts.At(object)--; *c.counts.At(object) == 0 {
			c.doomed = append(c.doomed, object)
		}
	}
}

// countRoots counts each root until the next pause, as if it were a slot.
func (c *counter) countRoots() {
	first := len(c.roots)
	for _, m := range c.Env.World.Stopped() {
		c.roots = append(c.roots, m.Stack().Roots()...)
	}
	for piece := range c.Env.World.Roots().Pieces {
		for slot := piece.First; slot < piece.End; slot = slot.Next() {
			c.roots = append(c.roots, slot.Load().Address())
		}
	}
	for _, root := range c.roots[first:] {
		c.increment(root)
	}
}

// doomUncounted finds the new objects that nothing refers to. No decrement would ever lead to them.
func (c *counter) doomUncounted() {
	for _, span := range c.fresh {
		for object := span.Start; object < span.End; object = object.Plus(object.ObjectSize()) {
			if *c.counts.At(object) == 0 {
				c.doomed = append(c.doomed, object)
			}
		}
	}
	c.fresh, c.freshSize = c.fresh[:0], 0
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
			c.decrement(slot.Load().Address())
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
