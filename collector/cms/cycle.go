package cms

import (
	"cmp"
	"time"

	"example.com/gclab/collector/kit/cycle"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/freelist"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

const (
	initialMarkPause = "Pause Initial Mark"
	precleanPhase    = "Concurrent Preclean"
	abortablePhase   = "Concurrent Abortable Preclean"
	sweepPhase       = "Concurrent Sweep"
	resetPhase       = "Concurrent Reset"

	// waitDuration is the longest between two checks of the trigger.
	waitDuration = 2 * time.Second
)

type cycleState struct {
	// marker runs beside the mutators, and remarker in the pause. They share marks and references.
	marker, remarker *mark.Marker
	references       *references.Processor
	gang             *collector.Gang
	sweep            *freelist.Sweep
	floating         floatingGarbage

	cursor     collector.Cursor
	young      []mark.Walk
	remarkTask func(*collector.Worker)

	driver  *cycle.Driver
	trigger trigger
	cycles  *metrics.Counter
}

func (c *cms) initCycle() {
	env, y := c.Env, &c.cycle
	y.references = references.NewProcessor(env, env.ParallelWorkers())
	y.gang = env.NewGang((env.ParallelWorkers() + 3) / 4)
	config := mark.Config{Arena: c.Arena, Marks: c.Marks, References: y.references, Workers: env.ParallelWorkers()}
	y.remarker = mark.NewMarker(config)
	config.Workers, config.Shared, config.AfterFirstBatch = y.gang.Size(), true, collector.During(collector.Marking)
	y.marker = mark.NewMarker(config)
	y.sweep = freelist.NewSweep(env, c.old.lists, c.Marks.Bitmap)
	y.floating.init(env, c.Arena)
	y.young = make([]mark.Walk, 0, c.Arena.Size()/heap.MiB+4)
	y.remarkTask = c.remarkShare
	y.trigger = newTrigger(env.Config(), c.old.lists.Size())
	y.cycles = collector.ConcurrentCycles.In(env)
	y.driver = cycle.Start(env, cycle.Config{Name: "CMS", Interval: waitDuration, CollectIfDue: c.collectIfDue})
}

func (c *cms) collectIfDue(w *collector.Worker, request cycle.Request) (again bool) {
	y, start := &c.cycle, c.Env.Now()
	c.old.mu.Lock()
	free, entered := c.old.lists.Free(), c.old.entered
	c.old.mu.Unlock()
	y.trigger.sample(entered, start)
	if cause := cmp.Or(request.Cause, y.trigger.cause(free, c.ExpectedPromotion())); cause != "" {
		w.BeginCycle(cause)
		if c.runCycle(w, request.Cause != "") {
			y.trigger.cycleTime.Add(float64(c.Env.Now().Sub(start)))
			y.cycles.Inc()
		}
		y.marker.Reset()
	}
	return false
}

// runCycle reports whether it ran to its end. A full pause aborts it by setting the stage to idle.
func (c *cms) runCycle(w *collector.Worker, hurry bool) bool {
	y := &c.cycle
	w.Pause(c.initialMark)
	w.ConcurrentMark(collector.Marking, func() { y.gang.Run(w, y.marker.Drain()) })
	w.Concurrent(precleanPhase, func() { c.preclean(w) })
	w.Concurrent(abortablePhase, func() { c.precleanUntilHalfway(w, hurry) })
	if !w.PauseUnless(func() bool { return c.old.stage == idle }, c.remark) {
		return false
	}
	swept := false
	w.Concurrent(sweepPhase, func() { swept = c.sweep(w) })
	w.Concurrent(resetPhase, func() { c.reset(w) })
	return swept
}
