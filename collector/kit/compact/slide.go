package compact

import (
	"math"
	"runtime"

	"go.uber.org/atomic"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// stripe is the objects that start in one granule of the marks.
type stripe struct {
	Area
	destination heap.Span
	moved       atomic.Bool
}

// Slider compacts contiguous spaces without leaving gaps between workers.
//
// Marking has already summed the live bytes of each stripe, so every stripe's
// destination is known at once. Workers then move stripes in rising order, each
// as soon as the stripes that lay at its destination have left.
//
// A stripe's flag is set after its last read of the memory that it leaves, so whoever
// sees the flag may overwrite that. The slots that it has yet to adjust lie at
// its destination, which is nobody else's.
type Slider struct {
	compactor  *Compactor
	marks      *mark.Marks
	stripes    []stripe
	plan, move func(*collector.Worker)
	// settled counts the first stripes that are known to have moved.
	settled atomic.Int64
}

// NewSlider returns a slider for the objects that marks has, and which compactor was made for.
func NewSlider(arena heap.Arena, marks *mark.Marks, compactor *Compactor) *Slider {
	s := &Slider{compactor: compactor, marks: marks, stripes: make([]stripe, 0, arena.Size()/marks.Granule()+1)}
	s.plan, s.move = s.planShare, s.moveShare
	return s
}

// Slide packs the marked objects of some spaces into the first of them, and
// updates the roots. The spaces are whole granules, in rising order. A prefix with
// at most deadPercent of the first space as garbage stays in place, and Slide
// returns the size of that garbage. It lowers each space's top.
func (s *Slider) Slide(pause *collector.Pause, world *mutator.World, spaces []*allocate.Space, deadPercent int) (kept heap.Size) {
	kept = s.cut(spaces, spaces[0].Size().Percent(deadPercent))
	c := s.compactor
	c.cursor.Reset(len(s.stripes))
	pause.Using(len(c.sliders), s.plan)
	c.cursor.Reset(len(s.stripes))
	s.settled.Store(0)
	pause.Using(len(c.sliders), s.move)
	c.adjustRoots(world)
	return kept
}

// cut divides the spaces into stripes, gives each its destination, and sets the spaces' new tops.
func (s *Slider) cut(spaces []*allocate.Space, allowedDead heap.Size) (kept heap.Size) {
	s.stripes = s.stripes[:0]
	dense := true
	for i, space := range spaces {
		rest, end := space.Used(), space.Start
		space.Top = space.Start
		for !rest.Empty() {
			granule := rest.Take(s.marks.Granule())
			live, _ := s.marks.Marked(granule)
			if live == 0 {
				continue
			}
			last := s.marks.Bitmap.Last(granule)
			area := Area{Used: heap.Span{Start: end, End: last.Plus(last.ObjectSize())}}
			end = area.Used.End
			// Keeping sparse stripes would save little copying for the memory that it costs.
			dead := area.Used.Size() - live
			if dense = dense && i == 0 && kept+dead <= allowedDead && dead <= live; dense {
				area.Pinned, live, kept = true, area.Used.Size(), kept+dead
			}
			into := 0 // at worst its own space, where it fits
			for spaces[into].Free() < live {
				into++
			}
			s.stripes = append(s.stripes, stripe{Area: area, destination: spaces[into].Allocate(live, live)})
		}
	}
	return kept
}

func (s *Slider) planShare(w *collector.Worker) {
	slider := s.compactor.sliders[w.Index]
	for i := range s.compactor.cursor.Claims {
		if stripe := &s.stripes[i]; stripe.Pinned {
			slider.pin(&stripe.Area)
		} else {
			slider.planArea(&stripe.Area, &Area{newEnd: stripe.destination.Start, Limit: math.MaxUint64})
		}
	}
}

func (s *Slider) moveShare(w *collector.Worker) {
	slider := s.compactor.sliders[w.Index]
	for i := range s.compactor.cursor.Claims {
		stripe := &s.stripes[i]
		// Every earlier stripe has been claimed, and waits only for ones earlier still.
		for j := int(s.settled.Load()); !stripe.Pinned && j < i && s.stripes[j].Used.Start < stripe.destination.End; j++ {
			for !s.stripes[j].moved.Load() {
				w.CheckAborted()
				runtime.Gosched()
			}
			s.settled.Store(int64(j + 1))
		}
		slider.moveArea(&stripe.Area)
		stripe.moved.Store(true)
	}
	slider.flush()
}
