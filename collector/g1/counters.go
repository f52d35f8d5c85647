package g1

import (
	"example.com/gclab/collector"
	"example.com/gclab/metrics"
)

type counters struct {
	young, mixed, full, failed, cycles                       *metrics.Counter
	copied, promoted, refined, scanned                       *metrics.Counter
	humongousAllocated, humongousReclaimed, humongousWastage *metrics.Counter
	remembered                                               *metrics.Gauge
}

func newCounters(env *collector.Env) counters {
	c := env.Counters
	return counters{
		remembered:         collector.RememberedSize(env),
		young:              collector.YoungCollections.In(env),
		mixed:              c.Counter("mixed_collections", "Pauses that evacuated old regions too."),
		full:               collector.FullCollections.In(env),
		failed:             c.Counter("evacuation_failures", "Pauses that had no room to copy some object."),
		cycles:             collector.ConcurrentCycles.In(env),
		copied:             collector.CopiedBytes.In(env),
		promoted:           collector.PromotedBytes.In(env),
		refined:            c.Counter("cards_refined", "Cards scanned into remembered sets outside pauses."),
		scanned:            collector.CardsScanned.In(env),
		humongousAllocated: c.Counter("humongous_allocations", "Objects larger than half a region."),
		humongousReclaimed: c.Counter("humongous_eager_reclaims", "Humongous objects freed by a young pause."),
		humongousWastage:   c.Counter("humongous_wasted_bytes", "Bytes left unused behind humongous objects, summed at allocation."),
	}
}
