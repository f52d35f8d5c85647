package heap

import "sync/atomic"

// coldArena is an arena that was not pre-touched. The first touch of each huge page in it takes up to milliseconds.
type coldArena struct {
	Span
	// touched is not zero for the huge pages that Touch has been given.
	touched Map[uint32]
}

// NextUntouched returns the huge page after the one that holds a, if it may have no memory behind it yet, or else 0.
func (m *Memory) NextUntouched(a Address) Address {
	next := a.AlignDown(hugePage).Plus(hugePage)
	for _, arena := range m.cold {
		if arena.Contains(next) && atomic.LoadUint32(arena.touched.At(next)) == 0 {
			return next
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
