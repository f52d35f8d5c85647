// Package references decides the fate of soft, weak, final and phantom
// references, and of weak roots, for any collector.
//
// A tracer that meets a Reference asks its [List] to discover it, and if that
// agrees, leaves the referent alone. When the trace has ended, [Processor.Process]
//
//  1. clears soft and weak references to what the trace did not reach;
//  2. traces on from the unreached referents of final references, whose
//     finalizers are then due;
//  3. clears phantom references and weak roots to what is still unreached.
//
// A soft reference that was used recently enough is never discovered, so it is strong.
//
// Invariants:
//   - A trace discovers a reference at most once, and that reference stays where it is until it is published.
//   - A reference that the program clears first is never queued.
//   - No reference reaches its queue or its finalizer before [Processor.Publish].
package references

import (
	"math"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// Processor holds what one trace has discovered.
type Processor struct {
	env   *collector.Env
	lists []*List
	// oldestUse is the cut-off for this trace: soft references last used before it are discovered.
	oldestUse   heap.Milliseconds
	discovering bool

	pending []heap.Pointer
	changed bool
	cleared [heap.Phantom + 1]*metrics.Counter
	roots   *metrics.Counter
	elapsed *metrics.Counter
}

// List is what one worker has discovered, by strength.
type List struct {
	processor *Processor
	found     [heap.Phantom + 1][]heap.Address
}

// NewProcessor returns a processor for traces with the given number of workers.
func NewProcessor(env *collector.Env, workers int) *Processor {
	c := env.Counters
	p := &Processor{
		env: env, pending: make([]heap.Pointer, 0, batch),
		roots:   c.Counter("weak_roots_cleared", "Weak handles, interned strings and loaders whose objects died."),
		elapsed: c.Counter("reference_processing_nanoseconds", "Time spent on references and weak roots, in pauses or concurrently."),
	}
	p.cleared[heap.Soft] = c.Counter("soft_references_cleared", "Soft references that a collection cleared.")
	p.cleared[heap.Weak] = c.Counter("weak_references_cleared", "Weak references that a collection cleared.")
	p.cleared[heap.Final] = c.Counter("finalizers_scheduled", "Objects found unreachable but for their finalizers.")
	p.cleared[heap.Phantom] = c.Counter("phantom_references_cleared", "Phantom references that a collection cleared.")
	for range workers {
		list := &List{processor: p}
		for strength := heap.Soft; strength <= heap.Phantom; strength++ {
			list.found[strength] = heap.NewList[heap.Address](env.Memory)
		}
		p.lists = append(p.lists, list)
	}
	return p
}

// List returns the list of the worker with the given index.
func (p *Processor) List(worker int) *List { return p.lists[worker] }

// Begin starts discovery for a new trace, and drops what an abandoned one left.
// With clearSoft, no soft reference keeps its referent.
func (p *Processor) Begin(clearSoft bool) {
	p.discovering = true
	p.oldestUse = p.env.World.Clock() - p.env.SoftReferenceAge()
	if clearSoft {
		p.oldestUse = math.MaxInt64
	}
	for _, list := range p.lists {
		for strength := range list.found {
			list.found[strength] = list.found[strength][:0]
		}
	}
}

// Discover takes on a reference whose referent is being collected, and reports
// whether it did. If not, the referent must be traced like any other slot.
func (l *List) Discover(r heap.Reference) bool {
	p, strength := l.processor, r.Strength()
	if !p.discovering || strength == heap.Strong || strength == heap.Soft && r.LastUse() >= p.oldestUse ||
		r.Referent().Target() == 0 {
		return false
	}
	l.found[strength] = heap.Append(p.env.Memory, l.found[strength], heap.Address(r))
	return true
}

// Finals returns the final references that this worker has discovered so far.
func (l *List) Finals() []heap.Address { return l.found[heap.Final] }
