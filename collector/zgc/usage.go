package zgc

import "example.com/gclab/heap"

// usage is the allocator's state at one moment.
type usage struct {
	// used is the memory in pages, old in old ones, and handedOut all that mutators have ever been given.
	used, old, handedOut heap.Size
	allocated            heap.Size
	stalled              bool
	firstStall           *stall
}

func (a *pageAllocator) usage() usage {
	a.mu.Lock()
	defer a.mu.Unlock()
	u := usage{used: a.granules.used, old: a.oldSize, handedOut: a.handedOut, allocated: a.allocated, stalled: len(a.stalls) > 0}
	if u.stalled {
		u.firstStall = a.stalls[0]
	}
	return u
}

// reach returns the number of granules that have ever been in a page.
func (a *pageAllocator) reach() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.granules.reach
}
