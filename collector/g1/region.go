package g1

import (
	"math/bits"

	"example.com/gclab/barrier"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/remembered"
	"example.com/gclab/heap"
)

type kind uint8

const (
	free kind = iota
	eden
	survivor
	old
	humongous
	kinds
)

var kindNames = [kinds]string{"free", "eden", "survivor", "old", "humongous"}

// tracking is the state of an old or humongous region's remembered set.
type tracking uint8

const (
	untracked tracking = iota
	updating           // new pointers are recorded; the rebuild has yet to find the rest
	complete
)

type region struct {
	heap.Span
	index int
	kind  kind
	top   heap.Address
	// first is the first region of the humongous object that this one is part of.
	first    *region
	tracking tracking
	// live and dead are how much of an old region the last Remark found so.
	live, dead heap.Size
	// rebuildTop is the top at the last Remark, or zero if it has been freed since.
	rebuildTop heap.Address
	// scanTop is the top when the current pause began, if the pause has cards to scan here.
	scanTop heap.Address
}

func (r *region) used() heap.Span { return heap.Span{Start: r.Start, End: r.top} }

func (r *region) isYoung() bool { return r.kind == eden || r.kind == survivor }

func (r *region) isOld() bool { return r.kind == old || r.kind == humongous }

// allocate takes between least and want bytes from r, which may be nil, or nothing.
func (r *region) allocate(least, want heap.Size) heap.Span {
	if r == nil || r.End.Since(r.top) < least {
		return heap.Span{}
	}
	span := heap.SpanOf(r.top, min(want, r.End.Since(r.top)))
	r.top = span.End
	return span
}

// regions is the table of all regions, and the set of the free ones.
type regions struct {
	all   []region
	size  heap.Size
	base  heap.Address
	shift uint
	count [kinds]int
	// freeSet has a bit for each free region.
	freeSet []uint64
}

func newRegions(arena heap.Arena, size heap.Size) regions {
	n := int(arena.Size() / size)
	t := regions{
		all:     make([]region, n),
		size:    size,
		base:    arena.Start,
		shift:   uint(bits.TrailingZeros64(uint64(size))),
		freeSet: make([]uint64, (n+63)/64),
	}
	t.count[free] = n
	for i := range t.all {
		span := arena.Take(size)
		t.all[i] = region{Span: span, index: i, top: span.Start}
		t.freeSet[i/64] |= 1 << (i % 64)
	}
	return t
}

func (t *regions) indexOf(a heap.Address) int { return int((a - t.base) >> (t.shift & 63)) }

func (t *regions) of(a heap.Address) *region { return &t.all[t.indexOf(a)] }

// each is an iterator over the regions in use.
func (t *regions) each(yield func(*region) bool) {
	for i := range t.all {
		if r := &t.all[i]; r.kind != free && !yield(r) {
			return
		}
	}
}

func (t *regions) setKind(r *region, k kind) {
	t.count[r.kind]--
	t.count[k]++
	r.kind = k
	if bit := uint64(1) << (r.index % 64); k == free {
		t.freeSet[r.index/64] |= bit
	} else {
		t.freeSet[r.index/64] &^= bit
	}
}

// findFree returns a free region, or nil. Young regions come from the top of the
// heap and old ones from the bottom, which leaves long runs for humongous objects.
func (t *regions) findFree(k kind) *region {
	for i, word := range t.freeSet {
		if k == old && word != 0 {
			return &t.all[i*64+bits.TrailingZeros64(word)]
		}
		if j := len(t.freeSet) - 1 - i; k != old && t.freeSet[j] != 0 {
			return &t.all[j*64+bits.Len64(t.freeSet[j])-1]
		}
	}
	return nil
}

// findRun returns the lowest run of n free regions, or nil.
func (t *regions) findRun(n int) []region {
	run := 0
	for i := range t.all {
		if run++; t.all[i].kind != free {
			run = 0
		} else if run == n {
			return t.all[i+1-n : i+1]
		}
	}
	return nil
}

func (t *regions) bytes(count int) heap.Size { return heap.Size(count) * t.size }

func (t *regions) oldBytes() heap.Size { return t.bytes(t.count[old] + t.count[humongous]) }

// youngSet is the one remembered set that all young regions share, since they
// are always collected together. Every other region has its own.
func (g *g1) youngSet() remembered.SetID { return remembered.SetID(len(g.regions.all)) }

func (r *region) set() remembered.SetID { return remembered.SetID(r.index) }

// newRegion puts a free region to use, or returns nil.
func (g *g1) newRegion(k kind) *region {
	r := g.regions.findFree(k)
	if r != nil {
		g.become(r, k)
	}
	return r
}

// become gives r a new kind, with the cards and zone that go with it, and no remembered set.
func (g *g1) become(r *region, k kind) {
	wasYoung := r.isYoung()
	g.regions.setKind(r, k)
	r.dead = 0
	g.track(r, untracked)
	switch {
	case r.isYoung():
		g.setCards(r.Span, youngCard)
		g.zones.Set(r.Span, evacuate.Young|evacuate.Remembered)
	case wasYoung || k == free:
		g.setCards(r.Span, barrier.Clean)
	}
	g.env.SetUsed(g.arena.Size() - g.freeBytes())
}

// track changes the state of an old region's remembered set.
func (g *g1) track(r *region, state tracking) {
	r.tracking = state
	if state == untracked {
		g.zones.Set(r.Span, 0)
		g.remsets.Clear(r.set())
	} else {
		g.zones.Set(r.Span, evacuate.Remembered)
	}
}

// release frees a region, inside a pause. Cards of it may still be queued; they
// are clean now, and refinement skips them.
func (g *g1) release(r *region) {
	g.env.Freed(r.used())
	g.marks.Clear(r.Span)
	g.become(r, free)
	r.top, r.first, r.rebuildTop = r.Start, nil, 0
	if r == g.old {
		g.old = nil
	}
}
