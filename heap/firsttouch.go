package heap

import "sync/atomic"

// coldArena is an arena that was not pre-touched. The first touch of each huge page in it takes up to milliseconds.
type coldArena struct {
	Span
	// touched is not zero for the huge pages that Touch has been given.
	touched Map[uint32]
}

// NextUntouched returns a huge page beside the one that holds a, if it may have no memory behind it yet, or else 0.
// Most heaps fill upwards, and G1's eden downwards.
func (m *Memory) NextUntouched(a Address) Address {
	for _, arena := range m.cold {
		for _, page := range [...]Address{a.AlignDown(hugePage).Plus(hugePage), a.AlignDown(hugePage) - Address(hugePage)} {
			if arena.Contains(page) && atomic.LoadUint32(arena.touched.At(page)) == 0 {
				return page
			}
		}
	}
	return 0
}

// Touch takes the first fault of a page that NextUntouched returned. It changes no content, so anyone may be using the page.
func (m *Memory) Touch(page Address) {
	atomic.AddUint64(page.Word(), 0)
	for _, arena := range m.cold {
		if arena.Contains(page) {
			atomic.StoreUint32(arena.touched.At(page), 1)
		}
	}
}
