package generational

import (
	"time"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/compact"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// alwaysCompactCount says which full collections leave no garbage at all: every fourth.
const alwaysCompactCount = 4

type fullPause struct {
	marker      *mark.Marker
	slider      *compact.Slider
	deadPercent int
	old         allocate.Space
	spaces      [4]*allocate.Space
	collections *metrics.Counter

	// live is what the last one found, and kept the garbage that it left.
	live, kept heap.Size
	// justRan is set until the next young collection.
	justRan bool
}

func (h *Heap) initFull() {
	workers := h.config.FullWorkers
	h.full = fullPause{
		marker:      mark.NewMarker(mark.Config{Arena: h.Arena, Marks: h.Marks, Workers: workers, References: h.references}),
		slider:      compact.NewSlider(h.Arena, h.Marks, compact.New(h.Arena, h.Marks.Bitmap, h.Offsets, workers)),
		deadPercent: h.config.Options.deadPercent.In(h.Env.Config()),
		collections: collector.FullCollections.In(h.Env),
	}
}

// collectFully marks both generations and slides them into old. What does not fit there stays young.
func (h *Heap) collectFully(p *collector.Pause, cause string, maximal bool) {
	p.Name, p.Cause = collector.PauseFull, cause
	f, start := &h.full, time.Now()
	h.Env.World.RetireTLABs()
	h.old.BeforeFull(p)
	f.collections.Inc()
	f.live = f.marker.MarkAll(p, h.Env.World, h.Arena.Span, maximal)

	deadPercent := f.deadPercent
	if maximal || f.collections.Load()%alwaysCompactCount == 0 {
		deadPercent = 0
	}
	h.compact(p, deadPercent)
	h.Marks.Clear(h.Arena.Span)
	if h.from.Used().Empty() {
		h.from, h.to = h.to, h.from
	}
	// The cards no longer say which old slots point into young.
	h.Cards.Set(h.oldSpan, barrier.Clean)
	if h.youngUsed() > 0 {
		h.Cards.Set(f.old.Used(), barrier.Dirty)
	}
	f.justRan = true
	if h.config.Sizer != nil {
		h.config.Sizer.AfterFull(time.Since(start))
	}
	h.afterCollection()
}

func (h *Heap) compact(p *collector.Pause, deadPercent int) {
	f := &h.full
	f.old = allocate.Space{Span: h.oldSpan, Top: h.old.Used().End}
	lower, upper := h.from, h.to
	if lower.Start > upper.Start {
		lower, upper = upper, lower
	}
	h.eden.End = upper.Start // a heap that needs a full collection needs all of eden
	f.spaces = [...]*allocate.Space{&f.old, lower, &h.eden, upper}
	var tops [len(f.spaces)]heap.Address
	for i, space := range f.spaces {
		tops[i] = space.Top
	}
	f.kept = f.slider.Slide(p, h.Env.World, f.spaces[:], deadPercent)
	for i, space := range f.spaces {
		h.Env.Freed(heap.Span{Start: space.Top, End: max(space.Top, tops[i])})
	}
	h.old.Compacted(f.old.Top)
}
