package zgc

import (
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/mutator"
)

const (
	markBufferSize = 256
	// markEndBudget is the longest that Mark End goes on marking.
	markEndBudget = 200 * time.Microsecond
	// flushRounds bounds the handshakes that try to leave Mark End nothing to do.
	flushRounds = 10
)

// startMarking is the generation's part of Mark Start.
func (g *generation) startMarking(clearSoft bool) {
	g.phase, g.desperate = marking, g.pages.usage().stalled
	g.pages.beginCycle(g.id)
	if g.references != nil {
		g.references.Begin(clearSoft)
	}
}

// markToEnd is everything from Mark Start to a Mark End that finds nothing left.
func (g *generation) markToEnd(w *collector.Worker, markRoots func(*collector.Worker)) {
	w.ConcurrentMark(g.prefix+collector.Marking, func() {
		g.resetMarks(w)
		markRoots(w)
		g.mark(w)
	})
	for g.pause(w, markEndPause, g.markEnd); g.phase == marking; g.pause(w, markEndPause, g.markEnd) {
		g.concurrent(w, continuePhase, func() { g.mark(w) })
	}
	g.concurrent(w, freePhase, g.marker.Shrink)
}

// resetMarks can wait until after the pause, since mutators only log objects.
func (g *generation) resetMarks(w *collector.Worker) {
	all := []*mark.Marks{g.marks}
	if g.references != nil {
		all = append(all, g.finalizable.marks)
		clear(g.finalizable.traced)
	}
	for _, p := range g.markedPages {
		for _, marks := range all {
			marks.Clear(p.Span)
		}
		w.Yield()
	}
	g.markedPages = g.pages.appendCollected(g.markedPages[:0], g.id)
	for _, p := range g.markedPages {
		for _, marks := range all {
			marks.SetLimit(p.Span, p.End)
		}
	}
}

// scanRoots gives a set of roots to the marker.
func (g *generation) scanRoots(w *collector.Worker, roots mutator.RootSet) {
	for piece := range roots.Pieces {
		g.marker.Tracer(0).Scan(piece)
		w.Yield()
	}
}

// mark runs until what handshakes take from the mutators' logs is all marked
// already. It ends with a drain: the logs fill while a worker waits for a core,
// and Mark End has no time for that much.
func (g *generation) mark(w *collector.Worker) {
	for round := 0; round <= flushRounds; round++ {
		if round > 0 {
			w.Handshake(func(m *mutator.Mutator) { m.FlushBarriers() })
		}
		before := g.marker.Scanned()
		g.gang.Run(w, g.marker.Drain())
		g.markFinalizable(w)
		if round > 0 && g.marker.Scanned() == before {
			return
		}
	}
}

// markEnd ends marking if it can within its budget. Only a pause can tell that
// nothing is left, since a mutator may log more as soon as it has answered a handshake.
func (g *generation) markEnd() {
	g.env.World.FlushBarriers()
	if g.marker.DrainUntil(time.Now().Add(markEndBudget)) && !g.finalsRemain() {
		g.phase = marked
		g.resurrectionBlocked.Store(g.references != nil)
	}
	for i := range g.workers {
		g.workers[i].own.Flush()
	}
}
