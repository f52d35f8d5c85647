package zgc

import (
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/cycle"
	"example.com/gclab/collector/kit/predict"
	"example.com/gclab/heap"
)

// Memory is handed out in whole pages, so a rate that is measured over a few would
// be mostly noise. A sample ends after enough pages, or else after enough time.
const (
	samplePages  = 16
	sampleWindow = 100 * time.Millisecond

	sampleWeight, maxWeight = 25 * time.Millisecond, 20
)

// director keeps the statistics by which the cycles that free new objects are started.
type director struct {
	driver   *cycle.Driver
	triggers triggers
	// Times are in nanoseconds.
	allocationRate, cycleTime predict.Sequence
	sampledAt, lastCycleEnd   time.Time
	sampledTotal              heap.Size
	usedAfterLastCycle        heap.Size
	allocatedBeforeLastCycle  heap.Size
}

// start has a goroutine call collectIfDue at each tick, stall and request, and again whenever that has collected.
func (d *director) start(z *core, settings options, name string, collectIfDue func(*collector.Worker, cycle.Request) bool) {
	headroom := heap.Size(len(z.generations[young].workers))*granule + heap.Size(z.pages.geometry)
	d.triggers = newTriggers(settings, z.env.Config(), z.arena.Capacity, headroom)
	d.sampledAt, d.lastCycleEnd = z.env.Now(), z.env.Now()
	d.driver = cycle.Start(z.env, cycle.Config{Name: name, Wake: z.pages.needsCycle, Interval: d.triggers.interval, CollectIfDue: collectIfDue})
}

func (d *director) read(u usage, requested string, now time.Time) readings {
	if window := now.Sub(d.sampledAt); window >= sampleWindow || u.handedOut-d.sampledTotal >= min(samplePages*granule, d.triggers.capacity/8) {
		// A sample that spans a whole cycle counts for more, so that an old burst is forgotten in about a second.
		for range 1 + min(window/sampleWeight, maxWeight) {
			d.allocationRate.Add(float64(u.handedOut-d.sampledTotal) / float64(window))
		}
		d.sampledAt, d.sampledTotal = now, u.handedOut
	}
	return readings{
		requested: requested, stalled: u.stalled, withinOnePage: u.allocated-d.allocatedBeforeLastCycle < granule,
		young: u.used - u.old, used: u.used, usedAfterLastCycle: d.usedAfterLastCycle, sinceLastCycle: now.Sub(d.lastCycleEnd),
		allocationRate: d.allocationRate, cycleTime: d.cycleTime,
	}
}

func (d *director) ended(start, end time.Time, before, after usage) {
	d.lastCycleEnd, d.usedAfterLastCycle, d.allocatedBeforeLastCycle = end, after.used, before.allocated
	d.cycleTime.Add(float64(end.Sub(start)))
}
