package evacuate

import "example.com/gclab/heap"

const (
	// Long buffers keep prefetching effective, so they grow while the last cannot waste much of the whole.
	minBuffer, maxBuffer = 32 * heap.KiB, 256 * heap.KiB
	lastBufferPercent    = 10
	// bufferWaste is the most that is thrown away to start a new buffer.
	bufferWaste = minBuffer / 10
	// A buffer is prefetched in steps, some way ahead, since each compare-and-swap waits for the stores before it.
	writeStep, writeAhead = heap.KiB, 3 * heap.KiB
)

// buffer is the memory of one generation that only one worker copies into.
type buffer struct {
	heap.Span
	// fetched is as far as forward may go without calling allocate.
	fetched heap.Address
	// taken is the size of all the worker's buffers in this pause.
	taken heap.Size
	full  bool
}

// allocate is the slow path of finding room for a copy. What overflows the survivor space is promoted.
func (c *Copier) allocate(to Generation, size heap.Size) (heap.Address, Generation) {
	if c.refusals.Next() {
		return 0, Old
	}
	c.jitter.Window()
	for ; to <= Old; to++ {
		b := &c.buffers[to]
		if size > b.Size() && !b.full {
			if size > bufferWaste {
				if own := c.spaces.Allocate(to, size, size); !own.Empty() {
					return own.Start, to
				}
				continue
			}
			c.refill(to, size)
		}
		if size <= b.Size() {
			room := b.Take(size)
			c.fetchAhead(b)
			return room.Start, to
		}
	}
	return 0, Old
}

func (c *Copier) refill(to Generation, least heap.Size) {
	c.retire(to)
	b := &c.buffers[to]
	b.Span = c.spaces.Allocate(to, least, min(max(b.taken.Percent(lastBufferPercent).AlignDown(minBuffer), minBuffer), maxBuffer))
	b.taken += b.Size()
	if b.full = b.Empty(); b.full && to == Survivor {
		c.rules.Threshold = 0
	}
}

func (c *Copier) fetchAhead(b *buffer) {
	if c.refusals != nil || c.jitter != nil {
		return // so that every copy meets the injected faults
	}
	from := max(b.fetched.Plus(writeAhead), b.Start)
	b.fetched = min(b.Start.Plus(writeStep), b.End)
	heap.Span{Start: min(from, b.End), End: min(b.fetched.Plus(writeAhead), b.End)}.Prefetch()
}

// retract gives back the room for a copy that another worker made first.
// A large one may have been allocated on its own, in another region.
func (c *Copier) retract(from Generation, unused heap.Span) {
	if b := &c.buffers[from]; b.Start == unused.End && unused.Size() <= bufferWaste {
		b.Start = unused.Start
	} else {
		c.spaces.Retire(from, unused)
	}
}

func (c *Copier) retire(from Generation) {
	b := &c.buffers[from]
	if b.End != 0 {
		c.spaces.Retire(from, b.Span)
	}
	b.Span, b.fetched = heap.Span{}, 0
}
