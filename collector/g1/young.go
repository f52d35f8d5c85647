package g1

import (
	"slices"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/remembered"
	"example.com/gclab/heap"
)

// pauseKind is what a young pause does beside collecting the young regions.
type pauseKind uint8

const (
	normal pauseKind = iota
	concurrentStart
	prepareMixed
	mixed
)

func (k pauseKind) String() string {
	return [...]string{"Pause Young (Normal)", "Pause Young (Concurrent Start)", "Pause Young (Prepare Mixed)", "Pause Young (Mixed)"}[k]
}

// youngPause is the state of evacuation pauses. Its lists have room for every
// region, and its tasks are made once, so that a pause allocates nothing.
type youngPause struct {
	evacuator *evacuate.Evacuator
	parse     evacuate.Parser
	cursor    collector.Cursor
	additions []remembered.Additions // one for each worker

	collected, watched, dirty, failed []*region
	evacuateTask, restoreTask         func(*collector.Worker)

	// candidates are the old regions that mixed pauses have yet to take, best first.
	candidates []*region
	// minimumOld is the least that each mixed pause takes of them.
	minimumOld int
	prepared   bool
}

func (g *g1) initYoungPause() {
	list := func() []*region { return make([]*region, 0, len(g.regions.all)) }
	workers := g.env.ParallelWorkers()
	g.young = youngPause{
		evacuator: evacuate.New(g.env, evacuate.Config{
			Arena: g.arena, Zones: g.zones, Spaces: destinations{g}, Workers: workers, Offsets: g.offsets, References: g.references,
		}),
		parse:     g.slotsIn,
		additions: slices.Repeat([]remembered.Additions{{To: g.remsets}}, workers),
		collected: list(), watched: list(), dirty: list(), failed: list(), candidates: list(),
		evacuateTask: g.evacuateShare,
		restoreTask:  g.restoreShare,
	}
}

// collectYoung is an evacuation pause of any kind.
func (g *g1) collectYoung(p *collector.Pause, cause string) {
	y := &g.young
	report := pauseReport{start: time.Now(), kind: g.nextPauseKind()}
	p.Name, p.Cause = report.kind.String(), cause
	g.finishRootRegions()
	g.env.World.RetireTLABs()
	g.env.World.FlushBarriers()
	if report.kind == concurrentStart {
		g.takeSnapshot()
	}
	g.chooseCollectionSet(report.kind == mixed, &report)
	g.evacuateCollectionSet(p, &report)
	g.keepFailedRegions(p)
	g.reclaimHumongous(y.watched)
	g.releaseEvacuated()
	if report.kind == concurrentStart {
		g.beginMarking(cause)
	}
	g.recordYoung(&report)
}

func (g *g1) nextPauseKind() pauseKind {
	y := &g.young
	switch {
	case g.cycle.requested && !g.cycle.active():
		g.dropCandidates()
		return concurrentStart
	case len(y.candidates) == 0 || g.cycle.stage == rebuilding:
		return normal
	case !y.prepared:
		// This pause's eden was sized with no time set aside for old regions.
		y.prepared = true
		return prepareMixed
	default:
		return mixed
	}
}

func (g *g1) chooseCollectionSet(withOld bool, report *pauseReport) {
	y := &g.young
	y.collected, y.watched = y.collected[:0], y.watched[:0]
	g.eden, g.survivor = nil, nil
	for r := range g.regions.each {
		switch {
		case r.isYoung():
			y.collected = append(y.collected, r)
			if r.kind == eden {
				report.eden += r.used().Size()
			} else {
				report.survivors += r.used().Size()
			}
		case r.startsObject() && g.watchHumongous(r):
			y.watched = append(y.watched, r)
		}
	}
	if withOld {
		g.takeCandidates(g.policy.youngCost(report.eden, report.survivors), g.policy.survivingBytes(report.eden, report.survivors))
	}
	for _, r := range y.collected {
		g.zones.Set(r.Span, g.zones.Of(r.Start)&evacuate.Young|evacuate.Collected)
	}
	g.policy.survivorsLeft = g.policy.maxSurvivors
}

func (g *g1) evacuateCollectionSet(p *collector.Pause, report *pauseReport) {
	y := &g.young
	start := time.Now()
	report.youngCards = g.mergeHeapRoots()
	merged := time.Now()
	y.evacuator.Begin(g.env.World, evacuate.Rules{Threshold: g.policy.tenuringThreshold})
	p.Parallel(y.evacuateTask)
	report.copied = y.evacuator.End()
	for i := range y.additions {
		y.additions[i].Flush()
	}
	scanning := report.copied.CardTime
	report.cardTime, report.copyTime = merged.Sub(start)+scanning, time.Since(merged)-scanning
	for _, r := range y.dirty {
		r.scanTop = 0
	}
}

func (g *g1) evacuateShare(w *collector.Worker) {
	copier := g.young.evacuator.Join(w)
	g.scanCards(copier)
	copier.Drain(w)
}

// releaseEvacuated frees the collection set, but for the failed regions, which have left it.
func (g *g1) releaseEvacuated() {
	for _, r := range g.young.collected {
		if g.zones.Of(r.Start)&evacuate.Collected != 0 {
			g.release(r)
		}
	}
}

func (g *g1) recordYoung(report *pauseReport) {
	if report.kind == mixed {
		g.counters.mixed.Inc()
	} else {
		g.counters.young.Inc()
	}
	g.counters.copied.Add(uint64(report.copied.Copied()))
	g.counters.promoted.Add(uint64(report.copied.Promoted))
	g.counters.scanned.Add(uint64(report.copied.Cards))
	report.end = time.Now()
	g.policy.record(report)
	g.planNextPause()
	g.cycle.requested = g.cycleIsDue(0)
}

// destinations is where evacuation copies to.
type destinations struct{ *g1 }

func (d destinations) Allocate(to evacuate.Generation, least, want heap.Size) heap.Span {
	d.mu.Lock()
	defer d.mu.Unlock()
	current, k := &d.old, old
	if to == evacuate.Survivor {
		current, k = &d.survivor, survivor
	}
	if span := (*current).allocate(least, want); !span.Empty() || k == survivor && d.policy.survivorsLeft == 0 {
		return span
	}
	next := d.newRegion(k)
	if next == nil {
		return heap.Span{}
	}
	if k == survivor {
		d.policy.survivorsLeft--
	}
	*current = next
	return next.allocate(least, want)
}

func (d destinations) Retire(from evacuate.Generation, unused heap.Span) {
	if unused.Fill(); from == evacuate.Old {
		d.offsets.Record(unused)
	}
}

func (d destinations) Remember(worker int, slot heap.Slot, target heap.Address) {
	d.young.additions[worker].Add(d.setOf(target), slot.Address())
}
