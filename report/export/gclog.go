package export

import (
	"fmt"
	"io"
	"strings"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// NewGCLog returns the form of HotSpot's -Xlog:gc*, with its default decorators.
// Each run reads as one life of a JVM, whose uptime starts with the timed part.
func NewGCLog(w io.Writer) Stream { return gcLog{w} }

type gcLog struct{ w io.Writer }

func (l gcLog) Run(spec result.Spec, referenceSize heap.Size) Run {
	return &gcLogRun{w: l.w, spec: spec, referenceSize: referenceSize, dialect: dialectOf(spec.Collector), cycles: map[int]*cycle{}}
}

func (gcLog) Finish() {}

type gcLogRun struct {
	w             io.Writer
	spec          result.Spec
	referenceSize heap.Size
	dialect
	// now is the last line's time. An event is known only at its end, so its
	// first line may be stamped late to keep the log in order.
	now     result.Seconds
	elapsed result.Seconds
	cycles  map[int]*cycle
}

// cycle is a concurrent collection that has begun.
type cycle struct {
	kind  cycleKind
	first metrics.Event
	// generation is the first event of the part that is under way, if the cycle is generational.
	generation *metrics.Event
}

func (c *cycle) title() string {
	if c.kind == markCycle {
		return string(c.kind)
	}
	return string(c.kind) + causeOf(c.first)
}

func (r *gcLogRun) line(at result.Seconds, tags, message string) {
	r.now = max(r.now, at)
	fmt.Fprintf(r.w, "[%.3fs][info][%-12s] %s\n", r.now, tags, words.Plain(message))
}

func (r *gcLogRun) Begin(time.Time) {
	r.line(0, "gc", "Using "+r.name)
	r.line(0, "gc,init", fmt.Sprintf("Testbed: gclab, collector %s, workload %s", r.spec.Collector, r.spec.Workload))
	switch r.referenceSize {
	case result.CompressedReference:
		r.line(0, "gc,init", "Compressed Oops: Enabled (Non-zero based)")
	case result.WideReference:
		r.line(0, "gc,init", "Compressed Oops: Disabled")
	default: // a JVM's log did not say
	}
	if r.spec.Heap > 0 {
		r.line(0, "gc,init", r.capacityLabel+": "+megabytes(r.spec.Heap))
	}
}

func (r *gcLogRun) Event(e metrics.Event) {
	length := milliseconds(result.SecondsOf(e.Duration))
	if e.Kind == metrics.Stall {
		r.line(result.Elapsed(e.End()), "gc", fmt.Sprintf("%s (%s) %s", e.Name, e.Thread, length))
		return
	}
	id := fmt.Sprintf("GC(%d) ", max(e.Collection-1, 0))
	r.openCycle(id, e)
	switch title := id + titleOf(e); {
	case r.phasesOnly:
		r.zgcPhase(id, e)
	case e.Role == metrics.CycleAbort:
		r.line(result.Elapsed(e.End()), r.phaseEndTags, title)
	case e.Kind == metrics.Concurrent:
		r.line(result.Elapsed(e.Start), r.phaseStartTags, title)
		r.line(result.Elapsed(e.End()), r.phaseEndTags, title+" "+length)
	default:
		r.line(result.Elapsed(e.Start), "gc,start", title)
		if e.EvacuationFailed {
			title += r.failure
		}
		if e.UsedBefore > 0 && (r.sizesEveryPause || e.Role == metrics.WholeCollection) {
			title += fmt.Sprintf(" %s->%s(%s)", megabytes(e.UsedBefore), megabytes(e.UsedAfter), megabytes(max(r.spec.Heap, e.UsedBefore)))
		}
		r.line(result.Elapsed(e.End()), "gc", title+" "+length)
	}
	// Viewers take this line for the end of a pause's record.
	if measured := e.CPU.User+e.CPU.System > 0; measured && !r.phasesOnly && (e.Kind == metrics.Pause || r.cpuAfterPhases) {
		r.line(result.Elapsed(e.End()), "gc,cpu", fmt.Sprintf("%sUser=%.2fs Sys=%.2fs Real=%.2fs", id, e.CPU.User.Seconds(), e.CPU.System.Seconds(), e.Duration.Seconds()))
	}
	r.closeCycle(id, e)
}

// zgcPhase writes a pause or phase. With two generations, it also writes the lines around each one's part of a cycle.
func (r *gcLogRun) zgcPhase(id string, e metrics.Event) {
	c := r.cycles[e.Collection]
	if e.Generation == metrics.WholeHeap || c == nil {
		r.line(result.Elapsed(e.End()), "gc,phases", id+e.Name+" "+milliseconds(result.SecondsOf(e.Duration)))
		return
	}
	prefix, part := "Y: ", "Young Generation"
	if e.Generation == metrics.Old {
		prefix, part = "O: ", "Old Generation"
	}
	name := strings.TrimPrefix(e.Name, prefix)
	if c.kind == minor {
		prefix = strings.ToLower(prefix)
	}
	if id += prefix; c.generation == nil {
		c.generation = &e
		r.line(result.Elapsed(e.Start), "gc,phases", id+part)
	}
	r.line(result.Elapsed(e.End()), "gc,phases", id+name+" "+milliseconds(result.SecondsOf(e.Duration)))
	if first := c.generation; e.Role == metrics.LastStep {
		r.line(result.Elapsed(e.End()), "gc,phases", fmt.Sprintf("%s%s %s->%s %.3fs", id, part, r.share(first.UsedBefore), r.share(e.UsedAfter), e.End().Sub(first.Start).Seconds()))
		c.generation = nil
	}
}

func (r *gcLogRun) openCycle(id string, e metrics.Event) {
	if r.cycleOf == nil || r.cycles[e.Collection] != nil || e.Role == metrics.WholeCollection {
		return
	}
	c := &cycle{kind: r.cycleOf(e), first: e}
	r.cycles[e.Collection] = c
	tags := "gc"
	if c.kind == oneGeneration {
		tags = "gc,start"
	}
	r.line(result.Elapsed(e.Start), tags, id+c.title())
}

func (r *gcLogRun) closeCycle(id string, e metrics.Event) {
	c := r.cycles[e.Collection]
	last := e.Role == metrics.LastStep || e.Role == metrics.CycleAbort
	if c == nil || !last || c.kind == major && e.Generation != metrics.Old {
		return
	}
	delete(r.cycles, e.Collection)
	elapsed := result.SecondsOf(e.End().Sub(c.first.Start))
	summary := milliseconds(elapsed)
	if r.phasesOnly {
		summary = r.share(c.first.UsedBefore) + "->" + r.share(e.UsedAfter)
		if c.kind != oneGeneration {
			summary += fmt.Sprintf(" %.3fs", elapsed)
		}
	}
	r.line(result.Elapsed(e.End()), "gc", id+c.title()+" "+summary)
}

func (r *gcLogRun) share(used heap.Size) string {
	return fmt.Sprintf("%s(%.0f%%)", megabytes(used), 100*float64(used)/float64(max(r.spec.Heap, used, 1)))
}

func (*gcLogRun) Latencies(result.Seconds, result.Histogram) {}

func (r *gcLogRun) Sample(s result.Sample) { r.elapsed = s.At }

// End writes the line with which a JVM exits, so that a reader knows how long the run was.
func (r *gcLogRun) End() {
	if r.elapsed > 0 {
		r.line(r.elapsed, "gc,heap,exit", "Heap")
	}
}

func titleOf(e metrics.Event) string {
	if e.Role == metrics.WholeCollection {
		return e.Name + causeOf(e)
	}
	return e.Name
}

func causeOf(e metrics.Event) string {
	if e.Cause == "" {
		return ""
	}
	return " (" + e.Cause + ")"
}

func megabytes(size heap.Size) string { return fmt.Sprintf("%dM", size/heap.MiB) }

func milliseconds(s result.Seconds) string { return fmt.Sprintf("%.3fms", 1000*s) }
