package mutator

import (
	"sync/atomic"

	"example.com/gclab/heap"
)

// HotSpot's sizing of thread-local allocation buffers.
const (
	minTLAB             = 2 * heap.KiB
	targetRefills       = 50 // between collections; half a buffer is then 1% waste
	shareWeight         = 0.35
	refillWasteFraction = 64
	wasteIncrement      = 4 * heap.Word
)

// zeroingStep is how far ahead a buffer is zeroed: little enough to still be
// in the first-level cache when the objects are written.
const zeroingStep = 8 * heap.KiB

// tlab is a thread-local allocation buffer:
//
//	           top          zeroed          end
//	| objects   |   zeroes    |    stale     |
type tlab struct {
	top heap.Address
	// limit equals zeroed, except that asking the mutator to poll sets it to
	// zero. That makes allocation a safepoint at no cost to its fast path.
	limit uint64

	uncounted, zeroed, end heap.Address

	desired    heap.Size
	wasteLimit heap.Size
	// share is the averaged part of all allocation that is this mutator's.
	share     float64
	allocated heap.Size // since the last collection
}

func (t *tlab) trip() { atomic.StoreUint64(&t.limit, 0) }

func (t *tlab) resize(budget TLABBudget) {
	size := heap.Size(t.share * float64(budget.Eden) / targetRefills).AlignUp(heap.Word)
	t.desired = min(max(size, minTLAB), budget.Largest)
	t.wasteLimit = t.desired / refillWasteFraction
}

// obtain is the slow path of allocation. It returns a formatted object, and whether an array's elements are zeroed.
func (m *Mutator) obtain(wanted shape) (object heap.Address, zeroed bool) {
	m.touchAhead(m.tlab.zeroed)
	m.Poll()
	t, size := &m.tlab, wanted.size
	m.allocating = wanted
	if left := t.end.Since(t.top); size > left {
		if size > t.desired || left > t.wasteLimit {
			return m.obtainOutside(size), false
		}
		m.refill(size)
	}
	object = t.top
	t.top = t.top.Plus(size)
	stale := heap.Span{Start: t.zeroed, End: max(t.zeroed, min(t.top.Plus(zeroingStep).AlignUp(cacheLine), t.end))}
	t.zeroed = stale.End
	// This fences, so it comes before the zeroing, which it would have to wait for.
	m.publishLimit()
	stale.Zero()
	heap.SpanOf(stale.End, min(zeroingStep, t.end.Since(stale.End))).Prefetch()
	m.Format(object)
	return object, true
}

const cacheLine = 64

// touchAhead takes the fault of the huge page that allocation will most likely come to
// next, in a safe region. A pause would have to wait for a fault in the middle of an allocation.
func (m *Mutator) touchAhead(at heap.Address) {
	memory := m.world.config.Memory
	if page := memory.NextUntouched(at); page != 0 {
		m.Block(func() { memory.Touch(page) })
	}
}

// publishLimit opens the fast path again without losing a request to poll:
//
//	mutator          requester
//	limit = zeroed   armed = true
//	read armed       limit = 0
//
// All four are sequentially consistent, so either the read sees the request or
// the requester's store comes last.
func (m *Mutator) publishLimit() {
	atomic.StoreUint64(&m.tlab.limit, uint64(m.tlab.zeroed))
	if m.thread.Armed() {
		m.tlab.trip()
	}
}

// obtainOutside keeps a buffer that has too much left to throw away. Each time
// makes throwing it away a little more acceptable.
func (m *Mutator) obtainOutside(size heap.Size) heap.Address {
	m.tlab.wasteLimit += wasteIncrement
	span := m.request(Request{Min: size, Want: size})
	if !m.allocating.formatted {
		m.Format(span.Start)
	}
	m.world.counters.outside.Inc()
	m.countAllocated(size)
	return span.Start
}

func (m *Mutator) refill(size heap.Size) {
	m.retireTLAB()
	t := &m.tlab
	span := m.request(Request{Min: size, Want: min(t.desired+size, m.world.budget.Largest), TLAB: true})
	t.uncounted, t.top, t.zeroed, t.end = span.Start, span.Start, span.Start, span.End
	t.wasteLimit = t.desired / refillWasteFraction
	m.world.counters.refills.Inc()
}

func (m *Mutator) request(r Request) heap.Span {
	span, err := m.world.backend.Allocate(m, r)
	if err != nil {
		panic(thrown{err})
	}
	return span
}

// retireTLAB gives up the buffer, and plugs its rest so that the heap can be walked.
func (m *Mutator) retireTLAB() {
	t := &m.tlab
	rest := heap.Span{Start: t.top, End: t.end}
	rest.Fill()
	m.world.counters.wasted.Add(uint64(rest.Size()))
	m.FlushCounters()
	t.uncounted, t.top, t.zeroed, t.end = 0, 0, 0, 0
	t.trip()
}

func (m *Mutator) countAllocated(size heap.Size) {
	m.tlab.allocated += size
	m.world.counters.allocated.Add(uint64(size))
}

// TLABBudget is what a collector tells mutators to size their buffers by.
type TLABBudget struct {
	// Eden is the memory expected to be allocated before the next collection.
	Eden heap.Size
	// Largest bounds a buffer. Larger objects are always allocated on their own.
	Largest heap.Size
}

// RetireTLABs takes away every mutator's buffer, and what its attachment has set aside. It is for pauses.
func (w *World) RetireTLABs() {
	for _, m := range w.mutators {
		m.retireTLAB()
		m.attachment.Retire()
	}
	w.retired = true
}

// EndPause reports whether the pause retired the buffers. If it did and has not resized them, EndPause does.
func (w *World) EndPause() (retired bool) {
	if retired = w.retired; retired && !w.resized {
		w.ResizeTLABs(w.budget)
	}
	w.retired, w.resized = false, false
	return retired
}

// ResizeTLABs replaces the budget, and sizes each mutator's next buffers by its share of
// recent allocation. It is for pauses, and for a collector that is being built.
func (w *World) ResizeTLABs(budget TLABBudget) {
	w.budget, w.resized = budget, true
	var total heap.Size
	for _, m := range w.mutators {
		total += m.tlab.allocated
	}
	for _, m := range w.mutators {
		t := &m.tlab
		if total > 0 {
			t.share += shareWeight * (float64(t.allocated)/float64(total) - t.share)
		}
		t.allocated = 0
		t.resize(budget)
	}
}
