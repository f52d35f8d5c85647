// Package evacuate copies the live objects out of a collection set, in
// parallel, inside a pause.
//
// The queues hold slots that may point into the collection set. A worker pops a
// batch, prefetches their targets, and copies those of the last batch, racing the others
// to put a forwarding pointer into its header. An object that there is no room
// for is forwarded to itself, and the trace goes on.
//
// Invariants:
//   - A slot that is visited twice does not copy its target twice.
//   - Every slot outside the young generation that ends up pointing into a
//     Remembered zone is reported to [Spaces.Remember].
package evacuate

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Generation is where a copy goes.
type Generation int

// The destinations of a copy.
const (
	Survivor Generation = iota
	Old
)

// Spaces is the collector's side of an evacuation. Workers call it concurrently.
type Spaces interface {
	// Allocate returns between least and want bytes, or nothing if the generation is full.
	Allocate(to Generation, least, want heap.Size) heap.Span
	// Retire takes back what a copier has not used, and must leave it walkable.
	Retire(from Generation, unused heap.Span)
	// Remember notes, for one worker, that slot points to target, in another granule.
	Remember(worker int, slot heap.Slot, target heap.Address)
}

// Config describes an Evacuator.
type Config struct {
	Arena   heap.Arena
	Zones   Zones
	Spaces  Spaces
	Workers int
	// Offsets, if set, records the objects that are copied into the old generation.
	Offsets *offsets.Table
	// References discovers references among the copies.
	References *references.Processor
	// AlwaysFits says that the collector has no way to deal with failure, so none is injected.
	AlwaysFits bool
}

// Evacuator is a team of copiers, one for each worker.
type Evacuator struct {
	pool    *steal.Pool
	copiers []*Copier
	roots   collector.Cursor
	stacks  []*mutator.Mutator
	globals mutator.RootSet

	references *references.Processor
}

// New returns an evacuator, to be used for one pause after another.
func New(env *collector.Env, config Config) *Evacuator {
	e := &Evacuator{pool: steal.NewPool(config.Arena, config.Workers, nil), references: config.References}
	for i := range config.Workers {
		e.copiers = append(e.copiers, &Copier{
			queue:      e.pool.Queue(i),
			pool:       e.pool,
			zones:      config.Zones,
			granule:    heap.Address(config.Zones.flags.Granule()),
			spaces:     config.Spaces,
			offsets:    config.Offsets,
			jitter:     env.Jitter,
			refusals:   env.Refusals,
			worker:     i,
			format:     config.Arena.Memory.Format(),
			slotSize:   heap.Slot(config.Arena.Memory.Format().SlotSize()),
			arena:      config.Arena.Span,
			discovered: config.References.List(i),
			alone:      config.Workers == 1,
		})
		if config.AlwaysFits {
			e.copiers[i].refusals = nil
		}
	}
	return e
}

// Rules are what may differ from one evacuation to the next.
type Rules struct {
	// Threshold is the age from which young objects are promoted.
	Threshold int
	// ClearSoft has no soft reference keep its referent.
	ClearSoft bool
	// Black, if set, gets a mark for each copy in the old generation.
	Black *heap.Bitmap
}

// Terms is the name that Rules had in the first tutorial.
//
// Deprecated: use Rules.
type Terms = Rules

// Begin starts an evacuation.
func (e *Evacuator) Begin(world *mutator.World, rules Rules) {
	rules.Threshold = min(rules.Threshold, heap.MaxAge)
	e.pool.Begin()
	e.references.Begin(rules.ClearSoft)
	e.stacks, e.globals = world.Stopped(), world.Roots()
	e.roots.Reset(len(e.stacks) + e.globals.Len())
	for _, c := range e.copiers {
		c.rules, c.buffers = rules, [2]buffer{}
	}
}

// Copier returns a worker's copier, for work that comes before any copying.
func (e *Evacuator) Copier(w *collector.Worker) *Copier { return e.copiers[w.Index] }

// Join returns a worker's copier, once it has done its share of the roots.
// Every worker must join, give the copier its share of the slots that point into
// the collection set, and then Drain it.
func (e *Evacuator) Join(w *collector.Worker) *Copier {
	c := e.copiers[w.Index]
	for i := range e.roots.Claims {
		if i < len(e.stacks) {
			stack := e.stacks[i].Stack()
			for j, root := range stack.Roots {
				stack.SetRoot(j, c.Root(root))
			}
			continue
		}
		piece := e.globals.Piece(i - len(e.stacks))
		for slot := piece.First; slot < piece.End; slot = slot.Next() {
			slot.SetTarget(c.Root(slot.Target()))
		}
	}
	return c
}

// End processes references, gives back the copiers' buffers and sums up their work.
func (e *Evacuator) End() (total Stats) {
	e.references.Settle(copiedTrace{Copier: e.copiers[0]})
	for _, c := range e.copiers {
		c.retire(Survivor)
		c.retire(Old)
		total.add(c, len(e.copiers))
	}
	return total
}
