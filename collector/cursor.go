package collector

import "go.uber.org/atomic"

// Cursor hands out the numbers from 0 to a limit, each to one worker.
type Cursor struct {
	next  atomic.Int64
	limit int
}

// Reset starts again, with the numbers below limit. No worker may be claiming.
func (c *Cursor) Reset(limit int) {
	c.limit = limit
	c.next.Store(0)
}

// Claims is an iterator over the numbers that the calling worker wins, in rising order.
func (c *Cursor) Claims(yield func(int) bool) {
	for {
		if i := int(c.next.Inc()) - 1; i >= c.limit || !yield(i) {
			return
		}
	}
}
