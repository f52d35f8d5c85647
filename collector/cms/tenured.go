package cms

import (
	"sync"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/freelist"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// stage is how far a cycle has come. It changes in pauses, and at the end of the
// sweep under the free-list lock, so only the cycle's thread may read it without either.
type stage uint8

const (
	idle     stage = iota
	marking        // from Initial Mark to Remark
	sweeping       // from Remark to the end of the sweep
)

// concurrentModeFailure is the cause of a full collection that could not wait for the cycle.
const concurrentModeFailure = "Concurrent Mode Failure"

// tenured is the old generation, as the young one and the mutators see it.
//
// Outside the idle stage it allocates black: whatever enters old is marked.
type tenured struct {
	c *cms
	// modUnion keeps, for the marker, the dirty cards that young pauses clean.
	modUnion barrier.CardTable
	failures *metrics.Counter

	// mu is the free-list lock. Whoever holds it may walk the space.
	mu    sync.Mutex
	lists *freelist.Space
	stage stage
	// entered is the size of all that has ever been put in old.
	entered heap.Size
}

func (t *tenured) init(c *cms, memory heap.Span) {
	t.c, t.modUnion, t.lists = c, barrier.NewCardTable(c.Arena), freelist.New(c.Arena, memory, c.Offsets)
	t.failures = c.Env.Counters.Counter("concurrent_mode_failures", "Full collections that were needed in the middle of a cycle.")
}

func (t *tenured) Allocate(least, want heap.Size) heap.Span {
	span := t.lists.Allocate(least, want)
	if t.entered += span.Size(); t.stage == marking {
		// Promotion runs no barrier, and a black object is not scanned unless its cards say so.
		t.modUnion.Set(span, barrier.Dirty)
	}
	return span
}

func (t *tenured) Retire(unused heap.Span) {
	t.entered -= unused.Size()
	t.lists.Release(unused)
}

// Place gives the object its header under the lock, so the sweeper never meets one without.
func (t *tenured) Place(m *mutator.Mutator, size heap.Size) heap.Span {
	t.mu.Lock()
	defer t.mu.Unlock()
	span := t.lists.Allocate(size, size)
	if span.Empty() {
		return span
	}
	m.Format(span.Start)
	t.c.Offsets.Record(span)
	if t.entered += size; t.stage != idle {
		t.c.Marks.Bitmap.Claim(span.Start)
	}
	t.c.cycle.driver.Wake()
	return span
}

func (t *tenured) Free() heap.Size {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lists.Free()
}

func (t *tenured) Used() heap.Span { return t.lists.Span }

func (t *tenured) Scattered() bool { return true }

func (t *tenured) CheckObject(object heap.Address) (heap.Span, error) {
	return t.lists.CheckObject(object)
}

func (t *tenured) BeforeYoung() *heap.Bitmap {
	cards := t.c.Cards
	if t.stage == marking {
		for card := range cards.Each(t.lists.Span, barrier.Dirty) {
			t.modUnion.Store(card, barrier.Dirty)
		}
	}
	for card := range cards.Each(t.lists.Span, precleaned) {
		cards.Store(card, barrier.Dirty)
	}
	if t.stage == idle {
		return nil
	}
	return &t.c.Marks.Bitmap
}

func (t *tenured) AfterYoung() { t.c.cycle.driver.Wake() }

// BeforeFull abandons any cycle, with its marks and the references that it has discovered.
func (t *tenured) BeforeFull(p *collector.Pause) {
	if t.stage != idle && p.Cause == collector.AllocationFailure {
		p.Cause = concurrentModeFailure
		t.failures.Inc()
	}
	if t.stage == marking {
		t.c.cycle.marker.Abandon()
		t.modUnion.Set(t.lists.Span, barrier.Clean)
	}
	t.stage = idle
	t.c.Marks.Bitmap.Clear(t.lists.Span)
	t.c.cycle.floating.forget(t.lists.Span)
}

func (t *tenured) Compacted(top heap.Address) {
	t.lists.Reset(top)
	t.c.cycle.driver.Wake()
}
