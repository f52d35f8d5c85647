package sched

import (
	"math"
	"runtime/metrics"
	"sync"
	"time"

	"go.uber.org/atomic"
)

// freshFor is how long a reading is shared. Many mutators may ask at once, and Go answers one at a time.
const freshFor = 100 * time.Microsecond

// GoPauses tells for how long Go's own collector has stopped the process.
type GoPauses struct {
	total atomic.Duration

	mu      sync.Mutex
	readAt  time.Time
	samples [1]metrics.Sample
	// asked advances as mu is released.
	asked EventCount
}

// Total returns the time so far, rounded up by a quarter at most. After the first call it allocates nothing.
func (g *GoPauses) Total() time.Duration {
	seen := g.asked.Read()
	if !g.mu.TryLock() {
		g.asked.Spin(seen) // parking could cost more than the delay that it is asked about
		return g.total.Load()
	}
	defer g.asked.Advance()
	defer g.mu.Unlock()
	if time.Since(g.readAt) > freshFor {
		g.total.Store(g.read())
		g.readAt = time.Now()
	}
	return g.total.Load()
}

func (g *GoPauses) read() time.Duration {
	g.samples[0].Name = "/sched/pauses/total/gc:seconds"
	metrics.Read(g.samples[:])
	pauses, seconds := g.samples[0].Value.Float64Histogram(), 0.0
	for i, count := range pauses.Counts {
		if longest := pauses.Buckets[i+1]; count > 0 && !math.IsInf(longest, 0) {
			seconds += float64(count) * longest
		}
	}
	return time.Duration(seconds * float64(time.Second))
}
