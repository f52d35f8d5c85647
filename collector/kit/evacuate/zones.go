package evacuate

import (
	"sync/atomic"

	"example.com/gclab/heap"
)

// Zone says how evacuation treats one granule of the heap.
type Zone uint32

// The flags of a Zone.
const (
	// Collected granules are the collection set.
	Collected Zone = 1 << iota
	// Young granules hold objects that have ages, and whose slots need no remembering.
	Young
	// Remembered granules keep track of the slots that point into them.
	Remembered
	// Watched is cleared when a pointer into the granule is found.
	Watched
	// Failed is set when an object in the granule could not be copied.
	Failed
)

// Zones gives each granule's Zone. It is safe for concurrent use.
//
// While workers copy, they only clear Watched and set Failed. Either can be done
// twice, and neither is acted on until all have drained, so a stale read is harmless.
type Zones struct{ flags heap.Map[uint32] }

// NewZones returns zones with no flag set.
func NewZones(arena heap.Arena, granule heap.Size) Zones {
	return Zones{heap.NewMap[uint32](arena, granule)}
}

// Of returns the zone that holds a.
func (z Zones) Of(a heap.Address) Zone { return Zone(atomic.LoadUint32(z.flags.At(a))) }

// Set gives every granule of s the same zone.
func (z Zones) Set(s heap.Span, zone Zone) {
	flags := z.flags.Over(s)
	for i := range flags {
		atomic.StoreUint32(&flags[i], uint32(zone))
	}
}
