// Package collector is the contract that a garbage collector meets and the
// environment that it runs in.
//
// A [Design] builds a [Collector] from an [Env]. [Start] does that and returns
// a [Runtime], on which programs run as mutators.
//
// Stopping the world, timing, events, verification and breakpoints belong to
// the environment, so every collector is measured by the same code.
//
// Invariants:
//   - A pause runs from the request to stop until the mutators are released.
//   - Nothing is formatted, written or allocated on Go's heap inside a pause,
//     unless the heap is being verified.
//   - When a runtime closes or fails, every collector goroutine unwinds at its
//     next Yield or Await. Collectors need no code for that.
package collector

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// Collector manages one heap. The conformance suite holds each of its collections to three duties:
//   - to take back the mutators' buffers with World.RetireTLABs before it frees their memory;
//   - to pass what it frees to [Env.Freed], so that verification can poison it;
//   - to report what is left to [Env.SetUsed].
//
// The environment then sizes the next buffers and ages soft references. A collector
// that knows better says so with World.ResizeTLABs and [Env.Collected].
type Collector interface {
	mutator.Backend
	Inspector
	// Survey appends the memory in use, while mutators run but no pause does.
	Survey(extents []metrics.Extent) []metrics.Extent
}

// Auditor is a Collector with figures that take a pause to measure. It gets one after the timed part.
type Auditor interface {
	Audit(p *Pause)
}

// Inspector lets a verifier check a stopped heap against the collector's own
// invariants. Its methods change nothing. An error names the broken invariant.
type Inspector interface {
	// Resolve returns the object that a reachable pointer stands for now.
	Resolve(p heap.Pointer) (heap.Address, error)
	// Doomed reports whether p, from a referent or a weak root, is sure to be
	// cleared and can no longer be read, so that its object need not be sound.
	Doomed(p heap.Pointer, strength heap.Strength) bool
	// CheckObject checks a reachable object before it is read, and returns the
	// allocated memory that it must fit in.
	CheckObject(object heap.Address) (heap.Span, error)
	// CheckEdge checks a non-nil slot of a reachable object.
	CheckEdge(slot heap.Slot, target heap.Address) error
}

// Design is a kind of collector.
type Design struct {
	// Name is what users select it by, and the prefix of its options.
	Name    string
	Summary string
	// MinHeap and MaxHeap bound the heap sizes that it can manage.
	MinHeap, MaxHeap heap.Size
	Options          []Setting
	// Pauses names every kind of pause, and Phases the concurrent phases that every cycle has, in order.
	Pauses, Phases []string
	// Causes names what can set its collections off, beside what mutators ask for.
	Causes []string
	// BreakpointsDuring names the phases that have a breakpoint During them.
	BreakpointsDuring []string
	// Interrupts lists the scopes of collection that can run while a cycle is held.
	Interrupts []mutator.Scope
	// Variants are sets of options that bring out its rarer paths, for random programs to take turns with.
	Variants []map[string]string
	// Spaces names every part of the heap that a Survey may mention.
	Spaces []string
	// Tests has every step that its plans will need, or is barrier.NoTests. Programs can then run code
	// that is compiled for just those. If it is zero, they ask at each access.
	Tests barrier.Tests
	// CompressedRefs says that it works with 4-byte references, which are then the default in heaps below 32 GiB.
	CompressedRefs bool
	// SingleThreaded designs get one worker in pauses, whatever the user asks for.
	SingleThreaded bool
	// HeapFactor, if above 1, is how many times the usual heap tests must give it.
	HeapFactor int
	// Leaks, if set, reports whether it leaves some garbage for ever under a config.
	Leaks func(Config) bool
	// Validate, if set, refuses options that are each in range but do not go together.
	Validate func(Config) error
	// New builds a collector. It reserves the heap, installs barriers, sizes
	// TLABs and starts any goroutines, all through env.
	New func(env *Env) Collector
}

// Reclaims reports whether a full collection frees all garbage under a config.
func (d Design) Reclaims(config Config) bool { return d.Leaks == nil || !d.Leaks(config) }

// Verifier checks a stopped heap.
type Verifier interface {
	// BeforePause checks the heap and notes what the pause must preserve.
	BeforePause() error
	// AfterPause checks the heap, and that the pause changed no reachable object.
	AfterPause() error
}
