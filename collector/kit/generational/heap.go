// Package generational is the heap that Serial, Parallel and CMS share: a young
// generation that is copied, an old one behind a card table, and a compacting
// collection of both.
//
//	| old                          | survivor | eden             | survivor |
//
// Eden lies between the survivor spaces so that the empty one can change size.
// The only barrier is an unconditional card mark, which needs no fence because
// the cards are read only in pauses.
//
// Invariants, by the names that verification gives them:
//   - allocated: a reachable object lies below the top of a space in use.
//   - remembered: an old slot that points to a young object is on a card that is not clean.
//   - offsets: the offset table leads to each old object.
package generational

import (
	"sync"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// granule is what the sizes of all spaces are multiples of.
const granule = 64 * heap.KiB

// Design fills in what all such designs have in common.
func Design(d collector.Design, options Options) collector.Design {
	d.MinHeap, d.MaxHeap = 4*heap.MiB, 256*heap.GiB
	d.Options = append(options.settings(), d.Options...)
	d.Pauses = append(d.Pauses, pauseYoung, collector.PauseFull)
	d.Causes = append(d.Causes, collector.AllocationFailure, promotionFailed)
	d.Tests, d.CompressedRefs = barrier.CardMark, true
	d.Spaces = []string{"eden", "survivor", "old"}
	d.Variants = append(d.Variants, options.variant())
	return d
}

// Config is what a collector chooses.
type Config struct {
	Options Options
	// YoungWorkers and FullWorkers are each 1 or all the pause's workers.
	YoungWorkers, FullWorkers int
	// NewOld, if set, builds the old generation. Otherwise that is contiguous.
	NewOld func(h *Heap, memory heap.Span) Old
	// Sizer, if set, replaces the fixed ratios and the age table.
	Sizer Sizer
}

// Heap is a whole collector, to be used as it is or embedded.
type Heap struct {
	collector.Colourless
	allocate.Ladder

	Arena   heap.Arena
	Cards   barrier.CardTable
	Offsets *offsets.Table
	Marks   *mark.Marks

	config     Config
	references *references.Processor
	pretenure  heap.Size
	old        Old
	oldSpan    heap.Span

	// mu guards allocation.
	mu sync.Mutex
	// eden may end short of the upper survivor space, if a Sizer wants it smaller.
	eden     allocate.Space
	from, to *allocate.Space
	// edenStarts holds the start of an object for about every MiB of eden.
	edenStarts []heap.Address

	young youngPause
	full  fullPause
}

// New builds the heap and installs its barrier.
func New(env *collector.Env, config Config) *Heap {
	size := env.Config().Heap.AlignDown(granule)
	arena := env.Memory.NewArena(size, size, granule)
	h := &Heap{
		Arena: arena, Cards: barrier.NewCardTable(arena), Offsets: offsets.NewTable(arena),
		Marks:      mark.NewMarks(arena, granule, env.ParallelWorkers()),
		config:     config,
		references: references.NewProcessor(env, env.ParallelWorkers()),
		pretenure:  config.Options.pretenureSize.In(env.Config()),
	}
	h.Ladder = allocate.Ladder{
		Env: env, Try: h.tryAllocate,
		Minor: func(p *collector.Pause, _ mutator.Request) { h.collectYoung(p, collector.AllocationFailure) },
		Full:  func(p *collector.Pause, maximal bool) { h.collectFully(p, collector.AllocationFailure, maximal) },
		Usage: func() (live, free heap.Size) { return h.full.live, size - env.Used() },
	}
	young, survivor := config.Options.sizes(env.Config(), size)
	rest := arena.Span
	h.oldSpan = rest.Take(size - young)
	h.from = new(allocate.NewSpace(rest.Take(survivor)))
	h.eden = allocate.NewSpace(rest.Take(young - 2*survivor))
	h.to = new(allocate.NewSpace(rest))
	h.edenStarts = make([]heap.Address, 0, young/heap.MiB+1)
	h.old = &contiguous{Space: allocate.NewSpace(h.oldSpan), offsets: h.Offsets}
	if config.NewOld != nil {
		h.old = config.NewOld(h, h.oldSpan)
	}
	h.initYoung()
	h.initFull()
	env.SetBarriers(barrier.Plan{Marked: h.Cards, PauseOnlyCards: config.NewOld == nil}, barrier.NoHooks{})
	h.afterCollection()
	return h
}

// Collect implements mutator.Backend. There is no concurrent cycle, so that scope is a full collection.
func (h *Heap) Collect(m *mutator.Mutator, c mutator.Collection) {
	h.Env.Pause(m.Thread(), func(p *collector.Pause) {
		if c.Scope == mutator.Young {
			h.collectYoung(p, c.Cause)
		} else {
			h.collectFully(p, c.Cause, c.LastResort)
		}
	})
}

// tryAllocate uses old for an object that is pretenured, or that a young collection would make no room for.
func (h *Heap) tryAllocate(m *mutator.Mutator, r mutator.Request) (span heap.Span, youngMayHelp bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer h.reportUsed()
	if r.TLAB || h.pretenure == 0 || r.Min < h.pretenure {
		span = h.eden.Allocate(r.Min, r.Want)
	}
	if !span.Empty() {
		if n := len(h.edenStarts); span.Start.Since(h.eden.Start) >= heap.Size(n+1)*heap.MiB {
			h.edenStarts = append(h.edenStarts, span.Start)
		}
		return span, false
	}
	pretenured := h.pretenure > 0 && r.Min >= h.pretenure
	if !r.TLAB && (pretenured || r.Min > h.eden.Size()/2 || h.full.justRan) {
		span = h.old.Place(m, r.Min)
	}
	if span.Empty() && pretenured && h.full.justRan {
		span = h.eden.Allocate(r.Min, r.Want)
	}
	return span, !pretenured && r.Min <= h.eden.Size() && h.youngIsSafe()
}

func (h *Heap) youngUsed() heap.Size {
	return h.eden.Used().Size() + h.from.Used().Size() + h.to.Used().Size()
}

func (h *Heap) reportUsed() { h.Env.SetUsed(h.youngUsed() + h.oldSpan.Size() - h.old.Free()) }

// ReportUsed is for an old generation that has freed memory outside a pause.
func (h *Heap) ReportUsed() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reportUsed()
}

// Eden returns how much of eden is in use, and its size.
func (h *Heap) Eden() (used, size heap.Size) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.eden.Used().Size(), h.eden.Size()
}

// AppendYoung appends walks that cover every young object. It is for pauses that have retired the TLABs.
func (h *Heap) AppendYoung(walks []mark.Walk) []mark.Walk {
	walks = append(walks, mark.NewWalk(h.from.Used()), mark.NewWalk(h.to.Used()))
	rest := h.eden.Used()
	for _, start := range h.edenStarts {
		walks = append(walks, mark.NewWalk(rest.Take(start.Since(rest.Start))))
	}
	return append(walks, mark.NewWalk(rest))
}

func (h *Heap) afterCollection() {
	h.edenStarts = h.edenStarts[:0]
	h.reportUsed()
	h.Env.World.ResizeTLABs(mutator.TLABBudget{Eden: h.eden.Size(), Largest: h.eden.Size() / 4})
}
