// Package g1 is the Garbage-First collector: equal regions, generations, and
// evacuation pauses sized to a goal.
//
//  1. Mutators fill eden regions. A young pause evacuates all young regions,
//     finding the pointers into them on dirty cards and in remembered sets.
//  2. When old regions fill up, a young pause also starts a marking cycle. It
//     marks a snapshot concurrently, and then rebuilds the remembered sets of the
//     regions with the most garbage.
//  3. The next pauses are mixed: each evacuates some of those regions too.
//  4. An object that cannot be copied stays, and its region becomes old. If
//     allocation still fails, a full pause compacts the heap.
//
// Invariants, by the names that verification gives them:
//   - allocated: a reachable object lies below the top of a region in use.
//   - marked: from Remark to Cleanup, it is marked or above its top at mark start.
//   - remembered: an old slot that points into another region, whose remembered
//     set is complete, is on a dirty card or in that set.
//   - young card: a card is Young exactly if its region is.
//   - offsets: the offset table leads to each old object.
package g1

import (
	"sync"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/collector/kit/remembered"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Design returns G1.
func Design() collector.Design { return DesignWith("g1", GarbageFirst) }

// DesignWith returns G1 under another name, with its own order for the old
// regions of mixed pauses. It takes the same options as G1.
func DesignWith(name string, ranking Ranking) collector.Design {
	return collector.Design{
		Name:              name,
		Summary:           "Garbage-First: regions, concurrent marking, and evacuation pauses sized to a goal",
		MinHeap:           4 * heap.MiB,
		MaxHeap:           heap.TiB,
		Tests:             barrier.OverwriteTest | barrier.CrossingTest,
		CompressedRefs:    true,
		Options:           options(),
		Validate:          validate,
		BreakpointsDuring: []string{collector.Marking, rebuildPhase},
		Interrupts:        []mutator.Scope{mutator.Young, mutator.Full},
		Causes:            []string{causeEden, causeHumongous, causeFull},
		Variants:          variants(),
		Spaces:            kindNames[eden:],
		Pauses:            []string{normal.String(), concurrentStart.String(), collector.PauseRemark, cleanupPause, prepareMixed.String(), mixed.String(), collector.PauseFull},
		Phases:            []string{rootRegionPhase, collector.Marking, rebuildPhase, clearPhase},
		New:               func(env *collector.Env) collector.Collector { return newG1(env, ranking) },
	}
}

// remsetShare is the part of the heap's size that remembered sets may take before they coarsen.
const remsetShare = 16

type g1 struct {
	collector.Colourless

	env   *collector.Env
	arena heap.Arena
	// cards is the one of tables that mutators dirty.
	cards   barrier.CardTable
	tables  []barrier.CardTable
	offsets *offsets.Table
	zones   evacuate.Zones
	remsets *remembered.CardSets
	marks   *mark.Marks
	// references serves pauses. Concurrent marking, which they interrupt, has its own.
	references *references.Processor
	counters   counters
	ranking    Ranking

	// mu guards allocation: the regions and the policy.
	mu      sync.Mutex
	regions regions
	policy  policy
	// eden, survivor and old are the regions being filled, or nil.
	eden, survivor, old *region

	ladder     allocate.Ladder
	refinement refinement
	young      youngPause
	cycle      cycleState
	full       fullPause
}

func newG1(env *collector.Env, ranking Ranking) *g1 {
	config := env.Config()
	size := regionSize(config)
	capacity := config.Heap.AlignDown(size)
	arena := env.Memory.NewArena(capacity, capacity, size)
	count := int(capacity / size)
	g := &g1{
		env:        env,
		arena:      arena,
		cards:      barrier.NewCardTable(arena),
		offsets:    offsets.NewTable(arena),
		zones:      evacuate.NewZones(arena, size),
		remsets:    remembered.NewCardSets(arena, size, count+1, capacity/remsetShare),
		marks:      mark.NewMarks(arena, size, env.ParallelWorkers()),
		references: references.NewProcessor(env, env.ParallelWorkers()),
		counters:   newCounters(env),
		ranking:    ranking,
		regions:    newRegions(arena, size),
		policy:     newPolicy(config, size, count),
	}
	g.ladder = g.newLadder()
	g.initRefinement()
	g.initYoungPause()
	g.initCycle()
	g.initFullPause()
	g.setPlan()
	g.planNextPause()
	return g
}

// Collect implements mutator.Backend.
func (g *g1) Collect(m *mutator.Mutator, c mutator.Collection) {
	switch c.Scope {
	case mutator.Young:
		g.env.Pause(m.Thread(), func(p *collector.Pause) { g.collectYoung(p, c.Cause) })
	case mutator.Cycle:
		g.runCycleFor(m, c.Cause)
	case mutator.Full:
		g.env.Pause(m.Thread(), func(p *collector.Pause) { g.collectFully(p, c.Cause, c.LastResort) })
	}
}
