package barrier

import "example.com/gclab/metrics"

// Totals are the counters that every barrier has.
type Totals struct{ loads, preStores, postStores *metrics.Counter }

// NewTotals registers them.
func NewTotals(c *metrics.Counters) Totals {
	return Totals{
		loads:      c.Counter("barrier_slow_loads", "Loads that took the slow path."),
		preStores:  c.Counter("barrier_slow_pre_stores", "Stores that took the slow path before writing."),
		postStores: c.Counter("barrier_slow_post_stores", "Stores that took the slow path after writing."),
	}
}

// Tally is one thread's private share of a counter, which spares it the cost of sharing.
type Tally struct {
	pending uint64
	total   *metrics.Counter
	_       [48]byte // tallies are allocated side by side
}

// Add counts n more.
func (t *Tally) Add(n uint64) { t.pending += n }

func (t *Tally) flush() {
	if t.pending != 0 {
		t.total.Add(t.pending)
		t.pending = 0
	}
}
