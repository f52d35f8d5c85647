package barrier

import "example.com/gclab/metrics"

// Count names one thing that barriers count.
type Count int

// What barriers count. Hooks add to the exported ones.
const (
	slowLoads Count = iota
	slowPreStores
	slowPostStores
	CardsDirtied
	SlotsHealed
	ObjectsRelocated
	BytesRelocated

	counts
)

// Totals are the shared counters that tallies flush into.
type Totals [counts]*metrics.Counter

// NewTotals registers the barrier counters.
func NewTotals(c *metrics.Counters) *Totals {
	return &Totals{
		slowLoads:        c.Counter("barrier_slow_loads", "Loads that took the slow path."),
		slowPreStores:    c.Counter("barrier_slow_pre_stores", "Stores that took the slow path before writing."),
		slowPostStores:   c.Counter("barrier_slow_post_stores", "Stores that took the slow path after writing."),
		CardsDirtied:     c.Counter("cards_dirtied", "Cards that mutators dirtied and queued."),
		SlotsHealed:      c.Counter("mutator_healed_slots", "Slots that a mutator's load barrier repaired."),
		ObjectsRelocated: c.Counter("mutator_relocated_objects", "Objects that mutators relocated."),
		BytesRelocated:   c.Counter("mutator_relocated_bytes", "Bytes that mutators relocated."),
	}
}

// Tally is one thread's private share of the totals.
type Tally struct {
	pending [counts]uint64
	totals  *Totals
}

// NewTally returns an empty tally.
func (t *Totals) NewTally() Tally { return Tally{totals: t} }

// Add counts n more.
func (t *Tally) Add(what Count, n uint64) { t.pending[what] += n }

// Flush moves the tally into the totals.
func (t *Tally) Flush() {
	for what, n := range &t.pending {
		if n != 0 {
			t.totals[what].Add(n)
			t.pending[what] = 0
		}
	}
}
