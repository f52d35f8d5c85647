package generational

import (
	"time"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/predict"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// promotedPadding is how many deviations the promotion guarantee adds to the mean.
const promotedPadding = 3

const pauseYoung = "Pause Young"

// promotionFailed is the cause of a full collection that follows a failed young one.
const promotionFailed = "Promotion Failed"

type youngPause struct {
	evacuator *evacuate.Evacuator
	zones     evacuate.Zones
	cursor    collector.Cursor
	scanned   heap.Span
	parse     evacuate.Parser
	// redirty holds, for each worker, the cards that still point into young. They
	// are dirtied only at the end, so that no scan cleans one that it has not read.
	redirty [][]heap.Address

	scanTask, copyTask func(*collector.Worker)

	threshold, maxTenuring, targetSurvivor int
	promoted                               predict.Sequence

	collections, failures, copied, promotedBytes, cards *metrics.Counter
	remembered                                          *metrics.Gauge
}

func (h *Heap) initYoung() {
	env, options, y := h.Env, h.config.Options, &h.young
	y.zones, y.parse = evacuate.NewZones(h.Arena, granule), h.Offsets.Parse
	y.evacuator = evacuate.New(env, evacuate.Config{
		Arena: h.Arena, Zones: y.zones, Spaces: destinations{h}, Workers: h.config.YoungWorkers,
		Offsets: h.Offsets, References: h.references,
	})
	for range h.config.YoungWorkers {
		y.redirty = append(y.redirty, heap.NewList[heap.Address](env.Memory))
	}
	y.scanTask = func(w *collector.Worker) { h.scanCards(y.evacuator.Copier(w), false) }
	y.copyTask = func(w *collector.Worker) {
		copier := y.evacuator.Join(w)
		h.scanCards(copier, true)
		copier.Drain(w)
	}
	y.maxTenuring, y.targetSurvivor = options.maxTenuring.In(env.Config()), options.targetSurvivor.In(env.Config())
	y.threshold = y.maxTenuring
	y.collections, y.cards = collector.YoungCollections.In(env), collector.CardsScanned.In(env)
	y.copied, y.promotedBytes = collector.CopiedBytes.In(env), collector.PromotedBytes.In(env)
	y.remembered = collector.RememberedSize(env)
	y.failures = env.Counters.Counter("promotion_failures", "Young collections that found no room in old for some object.")
}

// youngIsSafe is the promotion guarantee: old has room for what is likely to be promoted.
func (h *Heap) youngIsSafe() bool {
	return h.to.Used().Empty() && h.old.Free() >= min(h.youngUsed(), h.ExpectedPromotion())
}

// ExpectedPromotion returns a cautious estimate of what the next young collection will promote.
func (h *Heap) ExpectedPromotion() heap.Size {
	promoted := &h.young.promoted
	return heap.Size(promoted.Mean() + promotedPadding*promoted.Deviation())
}

// collectYoung copies the young generation. If that is not safe, or fails, the pause becomes a full one.
func (h *Heap) collectYoung(p *collector.Pause, cause string) {
	if !h.youngIsSafe() {
		h.collectFully(p, cause, false)
		return
	}
	p.Name, p.Cause = pauseYoung, cause
	y, start := &h.young, time.Now()
	h.full.justRan = false
	h.Env.World.RetireTLABs()
	stats := h.evacuate(p)
	y.promoted.Add(float64(stats.Promoted + stats.Failed))
	if stats.Failed > 0 {
		h.recoverFromFailure(p)
		return
	}
	h.empty(&h.eden)
	h.empty(h.from)
	h.from, h.to = h.to, h.from
	y.threshold = stats.Ages.Threshold(h.to.Size().Percent(y.targetSurvivor), y.maxTenuring)
	h.resize(stats, time.Since(start))
	y.collections.Inc()
	h.afterCollection()
	h.old.AfterYoung()
}

func (h *Heap) evacuate(p *collector.Pause) evacuate.Stats {
	y, workers := &h.young, h.config.YoungWorkers
	y.zones.Set(h.eden.Used(), evacuate.Young|evacuate.Collected)
	y.zones.Set(h.from.Used(), evacuate.Young|evacuate.Collected)
	y.zones.Set(h.to.Span, evacuate.Young|evacuate.Remembered)
	y.evacuator.Begin(h.Env.World, evacuate.Rules{Threshold: y.threshold, Black: h.old.BeforeYoung()})
	y.scanned = h.old.Used()
	y.cursor.Reset(int(y.scanned.Size().AlignUp(evacuate.CardChunk) / evacuate.CardChunk))
	if h.old.Scattered() {
		// Promotion would cut up the free blocks that a scan is walking over, so all scanning comes first.
		p.Using(workers, y.scanTask)
	}
	p.Using(workers, y.copyTask)
	stats := y.evacuator.End()
	for worker, cards := range y.redirty {
		for _, card := range cards {
			h.Cards.Store(card, barrier.Dirty)
		}
		y.redirty[worker] = cards[:0]
	}
	y.copied.Add(uint64(stats.Copied()))
	y.promotedBytes.Add(uint64(stats.Promoted))
	y.cards.Add(uint64(stats.Cards))
	y.remembered.Set(uint64(stats.Cards))
	return stats
}

func (h *Heap) scanCards(copier *evacuate.Copier, mayCopy bool) {
	y := &h.young
	for i := range y.cursor.Claims {
		copier.ScanCards(h.Cards, y.scanned.Start.Plus(heap.Size(i)*evacuate.CardChunk), y.scanned.End, y.parse)
		if mayCopy {
			copier.Trim()
		}
	}
}

func (h *Heap) empty(space *allocate.Space) {
	h.Env.Freed(space.Used())
	space.Top = space.Start
}

// recoverFromFailure leaves live objects in eden and in both survivor spaces, for a full collection to sort out.
func (h *Heap) recoverFromFailure(p *collector.Pause) {
	for _, space := range [...]*allocate.Space{&h.eden, h.from} {
		evacuate.Restore(space.Used(), func(heap.Span) {}, heap.Span.Fill)
	}
	h.young.failures.Inc()
	p.EvacuationFailed = true
	h.collectFully(p, promotionFailed, false)
}

// destinations is where a young collection copies to.
type destinations struct{ *Heap }

func (d destinations) Allocate(to evacuate.Generation, least, want heap.Size) heap.Span {
	d.mu.Lock()
	defer d.mu.Unlock()
	if to == evacuate.Survivor {
		return d.to.Allocate(least, want)
	}
	return d.old.Allocate(least, want)
}

func (d destinations) Retire(from evacuate.Generation, unused heap.Span) {
	if from == evacuate.Survivor {
		unused.Fill()
	} else if !unused.Empty() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.old.Retire(unused)
	}
}

func (d destinations) Remember(worker int, slot heap.Slot, _ heap.Address) {
	cards, card := &d.young.redirty[worker], slot.Address().AlignDown(barrier.CardSize)
	if n := len(*cards); n == 0 || (*cards)[n-1] != card {
		*cards = heap.Append(d.Arena.Memory, *cards, card)
	}
}
