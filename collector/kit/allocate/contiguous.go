package allocate

import (
	"sync"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// Contiguous is a heap whose objects all lie in one [Space], named "heap", which
// mutators share. A collector that embeds it has its Survey and CheckObject.
type Contiguous struct {
	// Space is for pauses to change. Outside them it is under mu.
	Space Space

	env   *collector.Env
	arena heap.Arena
	mu    sync.Mutex
}

// NewContiguous returns an empty heap in some memory of an arena.
func NewContiguous(env *collector.Env, arena heap.Arena, memory heap.Span) *Contiguous {
	return &Contiguous{Space: NewSpace(memory), env: env, arena: arena}
}

// TryAllocate is the Try of a [Ladder] that has no Minor.
func (c *Contiguous) TryAllocate(_ *mutator.Mutator, r mutator.Request) (span heap.Span, minorMayHelp bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	span = c.Space.Allocate(r.Min, r.Want)
	c.env.SetUsed(c.Space.Used().Size())
	return span, false
}

// Survey implements that method of collector.Collector.
func (c *Contiguous) Survey(extents []metrics.Extent) []metrics.Extent {
	c.mu.Lock()
	defer c.mu.Unlock()
	return append(extents, c.Space.Extent("heap", c.arena, 0))
}

// CheckObject implements that method of collector.Inspector.
func (c *Contiguous) CheckObject(object heap.Address) (heap.Span, error) {
	return c.Space.CheckObject(object)
}
