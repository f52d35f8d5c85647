package refcount

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/freelist"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// backup is the trace that finds what counting cannot.
type backup struct {
	enabled bool
	marker  *mark.Marker
	sweep   *freelist.Sweep
	// live is what the last trace found.
	live        heap.Size
	collections *metrics.Counter
	leaked      *metrics.Gauge
}

func (c *counter) initBackup(arena heap.Arena) {
	env, marks := c.Env, mark.NewMarks(arena, granule, 1)
	c.trace = backup{enabled: backupTrace.In(env.Config())}
	config := mark.Config{Arena: arena, Marks: marks, Workers: 1}
	if c.trace.enabled {
		config.References = c.references
		c.trace.sweep, c.trace.collections = freelist.NewSweep(env, c.space, marks.Bitmap), collector.FullCollections.In(env)
	} else {
		c.trace.leaked = env.Counters.Gauge("leaked_bytes", "Unreachable objects that counting has not freed, after the timed part.")
	}
	c.trace.marker = mark.NewMarker(config)
}

// collectFully traces, sweeps and counts afresh. With the trace off it can only count.
func (c *counter) collectFully(p *collector.Pause, cause string, maximal bool) {
	c.count(p, cause)
	t := &c.trace
	if !t.enabled {
		if maximal { // so that the error can say how little is really live
			c.measureLeak(p)
		}
		return
	}
	p.Name = collector.PauseFull
	t.live = t.marker.MarkAll(p, c.Env.World, c.space.Span, maximal)
	clear(c.counts.Over(c.space.Span))
	for t.sweep.Begin(); !t.sweep.Done(); {
		for _, object := range t.sweep.Step() {
			c.incrementTargets(object)
		}
	}
	c.roots = c.roots[:0]
	c.countRoots()
	t.collections.Inc()
	c.reportUsed()
}

// Audit implements collector.Auditor.
func (c *counter) Audit(p *collector.Pause) {
	if c.count(p, "Audit"); !c.trace.enabled {
		c.measureLeak(p)
	}
}

// measureLeak traces without freeing anything.
func (c *counter) measureLeak(p *collector.Pause) {
	c.trace.live = c.trace.marker.MarkAll(p, c.Env.World, c.space.Span, false)
	c.trace.leaked.Set(uint64(c.Env.Used() - c.trace.live))
}
