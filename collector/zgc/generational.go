package zgc

import (
	"slices"

	"go.uber.org/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/cycle"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

const (
	youngPrefix, oldPrefix = "Y: ", "O: "
	majorStartPause        = markStartPause + " (Major)"
)

var (
	youngCompactionLimit = collector.IntOption("zgc-gen.young-compaction-limit", 25, 0, 99,
		"The percentage of garbage that a young page may hold and still age where it stands")
	maxTenuring = collector.IntOption("zgc-gen.max-tenuring-threshold", int(oldest), 0, int(oldest),
		"The age at which a page's objects are promoted at the latest")
)

// GenerationalDesign returns ZGC with a young and an old generation.
func GenerationalDesign() collector.Design {
	settings := newOptions("zgc-gen", 5)
	prefixed := func(youngNames, oldNames []string) (all []string) {
		for _, name := range youngNames {
			all = append(all, youngPrefix+name)
		}
		for _, name := range oldNames {
			all = append(all, oldPrefix+name)
		}
		return all
	}
	phases := []string{collector.Marking, freePhase, referencePhase, resetPhase, selectPhase, relocatePhase}
	youngPhases := slices.DeleteFunc(slices.Clone(phases), func(name string) bool { return name == referencePhase })
	eager := settings.variant()
	eager[youngCompactionLimit.Name()], eager[maxTenuring.Name()] = "0", "1"
	return collector.Design{
		Name:       "zgc-gen",
		Summary:    "Generational ZGC: young and old cycles that overlap, behind load and store barriers",
		MinHeap:    8 * granule,
		MaxHeap:    maxHeap,
		HeapFactor: 2,
		Tests:      barrier.WatermarkTest | barrier.ColourTest | barrier.OverwriteTest,
		Options:    append(settings.all(), youngCompactionLimit, maxTenuring),
		Variants:   []map[string]string{eager, {youngCompactionLimit.Name(): "99", maxTenuring.Name(): "0"}},
		Causes:     causes(),
		Spaces:     []string{eden.space(), oldest.space(), tenured.space()},
		Pauses: prefixed([]string{markStartPause, majorStartPause, markEndPause, relocateStartPause},
			[]string{markEndPause, relocateStartPause}),
		Phases:            prefixed(youngPhases, phases),
		BreakpointsDuring: prefixed([]string{collector.Marking, relocatePhase}, []string{collector.Marking, referencePhase, relocatePhase}),
		New:               func(env *collector.Env) collector.Collector { return newGenerational(env, settings) },
	}
}

// generational is ZGC with two generations.
//
// A minor collection is a young cycle. A major one starts both generations'
// marking in one pause; its young cycle gives the old marker its roots, and further
// minors then overlap the old cycle. They are kept out only from the old
// generation's selection until its stacks are repaired, so that no page goes from
// under a scan of the remembered set, and no stack is made stale twice.
type generational struct {
	core
	young, old *generation
	palette    palette
	// major is set during the young marking that belongs to a major collection.
	major bool
	// turn is held by whoever runs a young cycle, or must keep them out.
	turn collector.Signal

	youngLimit, oldLimit int
	ageing               ageing
	// flipped are the pages that this young cycle promotes without copying.
	flipped []*page
	// moving is set from the old generation's Relocate Start until its relocation set is done.
	moving atomic.Bool

	director                 director
	majorRules               majorRules
	majors                   *cycle.Driver
	minors, cycles, promoted *metrics.Counter
}

func newGenerational(env *collector.Env, settings options) *generational {
	config := env.Config()
	z := &generational{
		palette: firstPalette(), turn: collector.NewSignal(),
		youngLimit: youngCompactionLimit.In(config), oldLimit: settings.fragmentationLimit.In(config),
		minors: collector.YoungCollections.In(env), cycles: collector.ConcurrentCycles.In(env), promoted: collector.PromotedBytes.In(env),
	}
	z.init(env, func(own *thread) mutator.Attachment { return &generationalHooks{generational: z, own: own} })
	z.young = z.newGeneration(youngPrefix, z.healForYoung, nil)
	z.old = z.newGeneration(oldPrefix, z.healForOld, z.healForOld)
	z.remembered = newRememberedSet(env, z.arena, z.mayBeYoung)
	z.ageing = newAgeing(z.arena.Capacity, age(maxTenuring.In(config)))
	z.flip(func(*palette) {})
	z.turn.Raise()
	z.startDrivers(settings)
	return z
}

// Collect implements mutator.Backend.
func (z *generational) Collect(m *mutator.Mutator, c mutator.Collection) {
	if c.Scope == mutator.Young {
		z.await(m, z.director.driver, c)
	} else {
		z.await(m, z.majors, c)
	}
}

// youngCycle is one collection of the young generation, for the holder of the turn.
func (z *generational) youngCycle(w *collector.Worker, kind youngKind) {
	g, name := z.young, markStartPause
	if kind.startsOld {
		name = majorStartPause
	}
	g.pause(w, name, func() { z.markStart(kind) })
	g.markToEnd(w, func(w *collector.Worker) {
		g.repairStacks(w)
		g.scanRoots(w, z.env.World.Roots())
		z.scanWeakRoots(w)
		z.scanRemembered(w)
	})
	g.concurrent(w, resetPhase, g.set.reset)
	g.concurrent(w, selectPhase, func() { z.selectYoung(w, kind.promotesAll) })
	g.pause(w, relocateStartPause, func() {
		g.phase, z.major = relocating, false
		z.flip((*palette).flipYoungRelocation)
	})
	g.concurrent(w, relocatePhase, func() {
		g.repairStacks(w)
		g.relocateSet(w)
		z.rememberFlipped(w)
	})
	z.minors.Inc()
}

// youngKind says what a young cycle does beside collecting.
type youngKind struct{ promotesAll, startsOld, clearSoft bool }

func (z *generational) markStart(kind youngKind) {
	z.env.World.RetireTLABs()
	z.young.startMarking(false)
	z.remembered.swap()
	if z.major = kind.startsOld; z.major {
		z.old.startMarking(kind.clearSoft)
		z.palette.flipOldMarking()
	}
	z.flip((*palette).flipYoungMarking)
}

// majorCycle collects both generations. A thorough one first promotes every
// young object, since the young generation keeps referents and weak roots alive.
func (z *generational) majorCycle(w *collector.Worker, thorough, clearSoft bool) {
	g := z.old
	w.Await(z.turn)
	if thorough {
		z.youngCycle(w, youngKind{promotesAll: true})
	}
	z.youngCycle(w, youngKind{startsOld: true, clearSoft: clearSoft})
	z.turn.Raise()

	g.markToEnd(w, func(*collector.Worker) {})
	g.concurrent(w, referencePhase, func() { g.processReferences(w, z) })
	g.concurrent(w, resetPhase, g.set.reset)

	w.Await(z.turn)
	g.concurrent(w, selectPhase, func() { g.selectRelocationSet(z.oldLimit, func(age) age { return tenured }) })
	g.pause(w, relocateStartPause, func() {
		g.phase = relocating
		z.flip((*palette).flipOldRelocation)
	})
	z.moving.Store(true)
	g.repairStacks(w)
	z.turn.Raise()
	g.concurrent(w, relocatePhase, func() { g.relocateSet(w) })
	z.moving.Store(false)
}

// scanWeakRoots keeps the young objects that weak roots refer to, and leaves the old ones to their own cycle.
func (z *generational) scanWeakRoots(w *collector.Worker) {
	s, tracer := z.young.workers[0].own.barrier, z.young.marker.Tracer(0)
	for piece := range z.env.World.WeakRoots().Pieces {
		for slot := piece.First; slot < piece.End; slot = slot.Next() {
			tracer.Push(s.LoadRoot(slot))
		}
		w.Yield()
	}
}
