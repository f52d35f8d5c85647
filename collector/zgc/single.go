package zgc

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/cycle"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// Design returns ZGC with a single generation.
func Design() collector.Design {
	settings := newOptions("zgc", 25)
	return collector.Design{
		Name:              "zgc",
		Summary:           "ZGC, one generation: concurrent marking and relocation behind a load barrier",
		MinHeap:           4 * granule,
		MaxHeap:           maxHeap,
		Tests:             barrier.WatermarkTest | barrier.ColourTest,
		Options:           settings.all(),
		Variants:          []map[string]string{settings.variant()},
		Causes:            causes(),
		Spaces:            classNames[:],
		Pauses:            []string{markStartPause, markEndPause, relocateStartPause},
		Phases:            []string{collector.Marking, freePhase, referencePhase, resetPhase, selectPhase, relocatePhase},
		BreakpointsDuring: []string{collector.Marking, referencePhase, relocatePhase},
		New:               func(env *collector.Env) collector.Collector { return newSingle(env, settings) },
	}
}

// single is ZGC with one generation.
type single struct {
	core
	whole *generation
	// good is the colour of pointers that need no barrier. markColour is that of the latest marking.
	good, markColour   heap.Colour
	fragmentationLimit int
	director           director
	cycles             *metrics.Counter
}

func newSingle(env *collector.Env, settings options) *single {
	z := &single{markColour: marked1, fragmentationLimit: settings.fragmentationLimit.In(env.Config())}
	z.init(env, func(own *thread) mutator.Attachment { return &singleHooks{single: z, own: own} })
	z.whole, z.cycles = z.newGeneration("", z.healForMarker, z.healFinalizable), collector.ConcurrentCycles.In(env)
	z.flip(remapped)
	z.director.start(&z.core, settings, "ZGC driver", z.collectIfDue)
	return z
}

// Collect implements mutator.Backend. Every scope is a whole cycle.
func (z *single) Collect(m *mutator.Mutator, c mutator.Collection) { z.await(m, z.director.driver, c) }

func (z *single) collectIfDue(w *collector.Worker, request cycle.Request) (again bool) {
	start, before := z.env.Now(), z.pages.usage()
	cause := z.director.triggers.cause(z.director.read(before, request.Cause, start))
	if cause == "" {
		return false
	}
	w.BeginCycle(cause)
	z.runCycle(w, request.ClearSoft)
	z.pages.endAttempt(before)
	z.director.ended(start, z.env.Now(), before, z.pages.usage())
	z.cycles.Inc()
	return true
}

// runCycle is one whole collection.
func (z *single) runCycle(w *collector.Worker, clearSoft bool) {
	g := z.whole
	g.pause(w, markStartPause, func() { z.markStart(clearSoft) })
	g.markToEnd(w, func(w *collector.Worker) {
		g.repairStacks(w)
		g.scanRoots(w, z.env.World.Roots())
	})
	g.concurrent(w, referencePhase, func() { g.processReferences(w, z) })
	g.concurrent(w, resetPhase, g.set.reset)
	g.concurrent(w, selectPhase, func() { g.selectRelocationSet(z.fragmentationLimit, func(age) age { return eden }) })
	g.pause(w, relocateStartPause, func() {
		g.phase = relocating
		z.flip(remapped)
	})
	g.concurrent(w, relocatePhase, func() {
		g.repairStacks(w)
		g.relocateSet(w)
	})
}

func (z *single) markStart(clearSoft bool) {
	z.env.World.RetireTLABs()
	// A stall that this cycle fails to end is out of memory, even one that began after the director's decision.
	z.pages.beginAttempt()
	z.whole.startMarking(clearSoft || z.pages.usage().stalled)
	z.markColour ^= marked0 | marked1
	z.flip(z.markColour)
}
