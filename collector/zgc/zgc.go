// Package zgc is the Z collector: it marks and relocates while the mutators
// run, and stops them only to change which pointer colours are good.
//
// A cycle of one generation is:
//
//  1. Mark Start makes every pointer bad for the barrier that feeds the marker.
//     Marking also repairs the pointers that the last relocation left stale.
//  2. Mark End confirms that no marking is left. References are then processed
//     concurrently, while reads of the doomed ones give nil.
//  3. Pages with much garbage are chosen, and each gets a forwarding table.
//  4. Relocate Start makes every pointer bad for loads. Workers move the chosen
//     pages' objects, and a mutator that loads a pointer to one first moves it itself.
//
// No pause looks at a stack slot, and only Mark End at objects, for a bounded
// time, so none grows with the heap.
//
// [Design] has one generation, and marks in its load barrier. [GenerationalDesign]
// has two, whose cycles overlap, and marks and remembers in a store barrier. They
// differ in the files named single and generational, and share all the others.
//
// Invariants, by the names that verification gives them:
//   - allocated: a reachable object lies in a page, below its top.
//   - colour: a reachable pointer has one colour, and is at most one cycle old.
//     With one generation it is good between Mark End and Relocate Start.
//   - marked: after Mark End, a reachable object is marked or in a new page.
//   - forwarded: a stale pointer into a relocated page has a forwarding entry,
//     and a good one never points into the relocation set.
//   - remembered: an old slot that points to a young object, or that a store
//     would pass unnoticed, is in the remembered set.
package zgc

import (
	"go.uber.org/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/cycle"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// spareAddresses is how many times the heap's size is reserved, so that a
// large page finds contiguous addresses among scattered small ones.
const spareAddresses = 4

const maxHeap = 4 * heap.TiB

// core is the heap that the generations live in.
type core struct {
	env   *collector.Env
	arena heap.Arena
	pages *pageAllocator
	// remembered is nil if there is one generation.
	remembered *rememberedSet
	// generations has each generation, the youngest first.
	generations []*generation
	// hooksFor returns the design's slow paths for a thread.
	hooksFor func(*thread) mutator.Attachment
	// live is what the latest markings found.
	live atomic.Uint64

	copied, inPlace *metrics.Counter
}

func (z *core) init(env *collector.Env, hooksFor func(*thread) mutator.Attachment) {
	capacity := env.Config().Heap.AlignDown(granule)
	z.env, z.arena = env, env.Memory.NewSparseArena(spareAddresses*capacity, capacity, granule)
	z.pages = newPageAllocator(env, z.arena)
	z.copied = collector.CopiedBytes.In(env)
	z.inPlace = env.Counters.Counter("in_place_relocations", "Pages compacted onto themselves for lack of a free one.")
	z.hooksFor = hooksFor
	collector.Attach(env, z.attach)
	env.World.ResizeTLABs(mutator.TLABBudget{Eden: z.arena.Capacity, Largest: smallObjectLimit})
}

// install gives mutators and workers a new plan, in a pause. Stacks are repaired
// later, as if their slots had the stale colour.
func (z *core) install(plan barrier.Plan, stale heap.Colour) {
	for _, m := range z.env.World.Stopped() {
		m.Stack().MakeStale(stale)
	}
	z.env.SetPlan(plan)
	for _, g := range z.generations {
		for i := range g.workers {
			g.workers[i].own.barrier.SetPlan(plan)
		}
	}
}

// heal gives a slot a better pointer for the bad one that was read from it. If
// the slot has changed, whoever changed it has left it no worse.
func (z *core) heal(slot heap.Slot, bad, better heap.Pointer) bool {
	z.env.Jitter.Window()
	return slot.CompareAndSwap(bad, better)
}

// healFor is heal in a load barrier, which counts it.
func (z *core) healFor(own *thread, slot heap.Slot, bad, better heap.Pointer) {
	if z.heal(slot, bad, better) && z.arena.Contains(slot.Address()) {
		own.healed.Add(1)
	}
}

// Allocate implements mutator.Backend.
func (z *core) Allocate(m *mutator.Mutator, r mutator.Request) (heap.Span, error) {
	span, exhausted := z.pages.allocate(m, r.Min, r.Want)
	if span.Empty() {
		return span, &mutator.OutOfMemoryError{
			Resource: exhausted, Requested: r.Min, Live: heap.Size(z.live.Load()), Capacity: z.arena.Capacity,
		}
	}
	return span, nil
}

// await waits for a cycle that m has asked for.
func (z *core) await(m *mutator.Mutator, driver *cycle.Driver, c mutator.Collection) {
	if ended := driver.Ask(c); c.LastResort {
		z.env.Stall(m, ended)
	} else {
		z.env.Await(m, ended)
	}
}
