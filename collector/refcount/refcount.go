// Package refcount is deferred reference counting, with a backup trace.
//
// Each object has a count of the heap slots that refer to it. Counting roots as
// they change would cost too much, so counts are only brought up to date in a
// pause, which then frees what has no count and no root. Its cost follows what
// has changed, and not what is live.
//
// Counting cannot free a cycle, whose objects keep each other's counts up. A
// trace does that when memory runs out. It is also what clears references and
// finds finalizable objects, since a referent is counted like any other slot.
//
// Invariant, by the name that verification gives it:
//   - counted: the target of a slot that has not changed since the last pause has a count.
package refcount

import (
	"errors"
	"sync"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/freelist"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

const (
	countPause  = "Pause Count"
	granule     = 256 * heap.KiB
	largestTLAB = 64 * heap.KiB
	// logSize is also how many counts are prefetched at once.
	logSize = 64
)

var (
	backupTrace = collector.BoolOption("refcount.trace", true, "Trace the heap when counting frees too little. Without it, cycles leak")
	interval    = collector.SizeOption("refcount.interval", 4*heap.MiB, heap.KiB, heap.TiB, "The allocation between two pauses")
)

// Design returns the reference-counting collector.
func Design() collector.Design {
	return collector.Design{
		Name:           "refcount",
		Summary:        "Textbook deferred reference counting, with a backup trace for cycles",
		MinHeap:        heap.MiB,
		MaxHeap:        256 * heap.GiB,
		Options:        []collector.Setting{backupTrace, interval},
		Variants:       []map[string]string{{backupTrace.Name(): "false", interval.Name(): "256k"}},
		Pauses:         []string{countPause, collector.PauseFull},
		Causes:         []string{collector.AllocationFailure},
		Spaces:         []string{"heap"},
		Tests:          barrier.SlotBitTest,
		CompressedRefs: true,
		SingleThreaded: true,
		HeapFactor:     2,
		Leaks:          func(config collector.Config) bool { return !backupTrace.In(config) },
		New:            newCounter,
	}
}

type counter struct {
	collector.Colourless
	allocate.Ladder
	references *references.Processor
	interval   heap.Size

	counts heap.Map[count]
	// unlogged lacks the bit of each slot that is in slots, with what it held before in overwritten,
	// and those of all fresh memory, which needs no log: the next pause reads every new object.
	unlogged           heap.SlotBitmap
	slots, overwritten *barrier.Queue
	// roots are the objects that have a count for a root of the last pause. Doomed is a work list.
	roots, doomed []heap.Address
	lines         [2 * logSize]heap.Address
	trace         backup
	pauses, freed *metrics.Counter

	mu    sync.Mutex
	space *freelist.Space
	// fresh is the memory handed out since the last pause.
	fresh     []heap.Span
	freshSize heap.Size
}

func newCounter(env *collector.Env) collector.Collector {
	size := env.Config().Heap.AlignDown(granule)
	arena := env.Memory.NewArena(size, size, granule)
	c := &counter{
		references: references.NewProcessor(env, 1), interval: interval.In(env.Config()),
		counts: heap.NewMap[count](arena, heap.Word), unlogged: heap.NewSlotBitmap(arena),
		slots: barrier.NewQueue(logSize), overwritten: barrier.NewQueue(logSize),
		roots: heap.NewList[heap.Address](env.Memory), doomed: heap.NewList[heap.Address](env.Memory),
		space: freelist.New(arena, arena.Span, nil), fresh: heap.NewScratch[heap.Span](env.Memory, int(size/heap.Word))[:0],
		pauses: env.Counters.Counter("count_collections", "Pauses that brought reference counts up to date."),
		freed:  env.Counters.Counter("counted_out_bytes", "Bytes freed because their count was zero."),
	}
	c.Ladder = allocate.Ladder{
		Env:   env,
		Try:   c.tryAllocate,
		Minor: func(p *collector.Pause, _ mutator.Request) { c.count(p, collector.AllocationFailure) },
		Full:  func(p *collector.Pause, maximal bool) { c.collectFully(p, collector.AllocationFailure, maximal) },
		Usage: func() (live, free heap.Size) { return c.trace.live, size - env.Used() },
	}
	c.initBackup(arena)
	collector.Attach(env, func(*mutator.Mutator) *logs { return &logs{counter: c} })
	env.SetPlan(barrier.Plan{SlotBits: c.unlogged})
	env.World.ResizeTLABs(mutator.TLABBudget{Eden: size, Largest: largestTLAB})
	return c
}

// logs is one mutator's write barrier.
type logs struct {
	mutator.NoAttachment
	counter            *counter
	slots, overwritten barrier.Log
}

// Flush implements mutator.Attachment.
func (l *logs) Flush() {
	l.slots.Flush()
	l.overwritten.Flush()
}

// BeforeStore logs the first change to each slot. However often the slot changes
// again, the pause needs only its first value and its last.
//
// Every mutator reads the old value before it claims the slot, and claims before
// it stores, so the one that wins has read the value from the last pause.
func (l *logs) BeforeStore(_ *barrier.State, slot heap.Slot, old heap.Pointer) {
	if c := l.counter; c.unlogged.Take(slot) {
		l.slots.Add(c.slots, heap.Address(slot))
		if old.Address() != 0 {
			l.overwritten.Add(c.overwritten, old.Address())
		}
	}
}

func (c *counter) tryAllocate(_ *mutator.Mutator, r mutator.Request) (span heap.Span, countingMayHelp bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.freshSize < c.interval {
		span = c.space.Allocate(r.Min, r.Want)
	}
	if !span.Empty() {
		c.fresh, c.freshSize = append(c.fresh, span), c.freshSize+span.Size()
		c.unlogged.SetAll(span, false)
		c.Env.SetUsed(c.space.Size() - c.space.Free())
	}
	return span, true
}

func (c *counter) Collect(m *mutator.Mutator, collection mutator.Collection) {
	c.Env.Pause(m.Thread(), func(p *collector.Pause) {
		if collection.Scope == mutator.Young {
			c.count(p, collection.Cause)
		} else {
			c.collectFully(p, collection.Cause, collection.LastResort)
		}
	})
}

func (c *counter) Survey(extents []metrics.Extent) []metrics.Extent {
	used := c.Env.Used()
	return append(extents, metrics.Extent{Space: "heap", Size: c.space.Size(), Used: used, Live: used})
}

func (c *counter) CheckObject(object heap.Address) (heap.Span, error) {
	return c.space.CheckObject(object)
}

func (c *counter) CheckEdge(slot heap.Slot, target heap.Address) error {
	if *c.counts.At(target) == 0 && c.unlogged.IsSet(slot) {
		return errors.New("counted: an unchanged slot refers to an object that has no count")
	}
	return nil
}
