package main

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Collect serves a program that asks for a collection.
func (a *appel) Collect(m *mutator.Mutator, c mutator.Collection) {
	a.Env.Pause(m.Thread(), func(p *collector.Pause) {
		if c.Scope == mutator.Young {
			a.collectYoung(p, c.Cause)
		} else {
			a.collectFully(p, c.Cause, c.LastResort)
		}
	})
}

// collectYoung promotes everything in the nursery that a root or a logged slot leads to.
func (a *appel) collectYoung(p *collector.Pause, cause string) {
	p.Name, p.Cause = pauseYoung, cause
	world := a.Env.World
	world.RetireTLABs()
	world.FlushBarriers()

	a.evacuator.Begin(world, evacuate.Rules{Threshold: 0})
	copier := a.evacuator.Join(p.Leader())
	a.remembered.Drain(copier.Visit)
	copier.Drain(p.Leader())
	a.promoted.Add(uint64(a.evacuator.End().Promoted))

	a.youngCount.Inc()
	a.startOver()
}

// collectFully marks both generations, and slides what is live to the bottom of the heap.
func (a *appel) collectFully(p *collector.Pause, cause string, clearSoft bool) {
	p.Name, p.Cause = collector.PauseFull, cause
	world, oldTop := a.Env.World, a.old.Top
	world.RetireTLABs()
	world.FlushBarriers()
	a.remembered.Clear()

	nursery := a.nursery // Slide empties the space that it is given, and startOver frees by its top
	a.marker.MarkAll(p, world, a.arena.Span, clearSoft)
	a.slider.Slide(p, world, []*allocate.Space{&a.old, &nursery}, 0)
	a.Env.Freed(heap.Span{Start: a.old.Top, End: max(a.old.Top, oldTop)})

	a.fullCount.Inc()
	a.startOver()
}

// startOver frees the nursery, once all that lives is old, and makes a new one.
func (a *appel) startOver() {
	a.Env.Freed(a.nursery.Used())
	a.divide()
	a.Env.SetUsed(a.old.Used().Size())
}
