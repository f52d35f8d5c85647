package cms

import (
	"example.com/gclab/collector"
	"example.com/gclab/heap"
)

// reportEvery is how many steps of the sweep pass between updates of the heap's use.
const reportEvery = 64

// sweep reports whether it reached the end. Each step leaves the lists whole, so a pause may come between any two.
func (c *cms) sweep(w *collector.Worker) bool {
	y, old := &c.cycle, &c.old
	y.sweep.Begin()
	for steps := 0; old.stage == sweeping; steps++ {
		old.mu.Lock()
		y.floating.count(y.sweep.Step())
		if y.sweep.Done() {
			old.stage = idle
		}
		old.mu.Unlock()
		if y.sweep.Done() || steps%reportEvery == 0 {
			c.ReportUsed()
			w.Breakpoint(collector.During(sweepPhase))
		}
		w.Yield()
	}
	w.Breakpoint(collector.During(sweepPhase)) // if a full pause came first
	return y.sweep.Done()
}

func (c *cms) reset(w *collector.Worker) {
	c.cycle.floating.publish()
	for rest := c.old.lists.Span; !rest.Empty(); w.Yield() {
		piece := rest.Take(heap.MiB)
		c.cycle.floating.remember(c.Marks.Bitmap, piece)
		c.Marks.Clear(piece)
		c.Marks.Bitmap.Clear(piece) // black allocation sets bits that the marks have not counted
	}
	c.Env.Collected(c.Env.Used())
}
