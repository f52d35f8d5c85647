package mark

import (
	"example.com/gclab/collector/kit/forward"
	"example.com/gclab/heap"
)

// Copying describes opportunistic evacuation, which is for pauses. A chosen object is
// copied when the trace first finds a slot that refers to it, and the copy is greyed in
// its stead. One that is live already, or that there is no room for, stays where it is.
type Copying struct {
	// Chosen is true for the memory whose objects should move.
	Chosen heap.Map[bool]
	// To has an allocator for each worker. Its memory must be unchosen, unmarked and below its limit.
	To []forward.Allocator
}

// BeginCopying makes the trace copy, until EndCopying. Meanwhile objects may be greyed only by
// PushRoots and Scan, since the other ways would leave no slot to update. No worker may be running.
func (m *Marker) BeginCopying() {
	m.copying = true
	for i, c := range m.copiers {
		m.tracers[i].heal = c.healer
	}
}

// EndCopying follows the processing of references. It returns the size of the
// copies, and the number of chosen objects that there was no room for.
func (m *Marker) EndCopying() (copied heap.Size, stayed int) {
	m.copying = false
	for i, c := range m.copiers {
		m.tracers[i].heal = nil
		for _, object := range c.stayed {
			forward.Release(object)
		}
		copied, stayed = copied+c.copied, stayed+len(c.stayed)
		c.copied, c.stayed = 0, c.stayed[:0]
	}
	return copied, stayed
}

// copier is one worker's part of Copying. It is a Healer, so marking in place pays nothing for it.
type copier struct {
	chosen heap.Map[bool]
	to     forward.Allocator
	marks  *Marks
	memory *heap.Memory
	healer Healer

	copied heap.Size
	stayed []heap.Address

	// These are the slots of one batch that refer to chosen objects, and those objects.
	slots   [healBatch]heap.Slot
	objects [healBatch]heap.Address
}

func newCopier(config Config, worker int) *copier {
	if config.Heal != nil {
		panic("mark: a marker cannot both heal and copy")
	}
	memory := config.Arena.Memory
	c := &copier{
		chosen: config.Copying.Chosen, to: config.Copying.To[worker],
		marks: config.Marks, memory: memory, stayed: heap.NewList[heap.Address](memory),
	}
	c.healer = c.heal
	return c
}

func (c *copier) heal(_ int, slots []heap.Slot, targets []heap.Address) []heap.Address {
	n := 0
	for _, slot := range slots {
		if target := slot.Target(); *c.chosen.At(target) {
			c.slots[n], c.objects[n] = slot, target
			n++
		} else {
			targets = append(targets, target)
		}
	}
	heap.Prefetch(c.objects[:n])
	for i, object := range c.objects[:n] {
		current := c.evacuate(object)
		c.slots[i].SetTarget(current)
		targets = append(targets, current)
	}
	return targets
}

// evacuate returns where an object is to be marked.
func (c *copier) evacuate(object heap.Address) heap.Address {
	if !*c.chosen.At(object) || c.marks.IsLive(object) {
		return object
	}
	current, won := forward.Copy(object, c.to)
	if won && current == object {
		c.stayed = heap.Append(c.memory, c.stayed, object)
	} else if won {
		c.copied += current.ObjectSize()
	}
	return current
}

// follow points a slot that keeps nothing alive at any copy of its object, and returns its target.
func (c *copier) follow(slot heap.Slot, object heap.Address) heap.Address {
	if *c.chosen.At(object) {
		object = forward.Resolve(object)
		slot.SetTarget(object)
	}
	return object
}
