package stream

import (
	"strings"

	"example.com/gclab/metrics"
)

// The titles of ZGC's cycles.
const (
	oneGeneration = "Garbage Collection"
	minor         = "Minor Collection"
	major         = "Major Collection"
)

// dialect is how one of HotSpot's collectors words its log.
type dialect struct {
	// name follows "Using". Log viewers choose their parser by it.
	name          string
	capacityLabel string
	// phasesOnly says that a pause or phase is one line with the tags gc,phases.
	phasesOnly                   bool
	phaseStartTags, phaseEndTags string
	// sizesEveryPause says that the pauses of a cycle also give the heap's size.
	sizesEveryPause bool
	// cpuAfterPhases says that a concurrent phase is followed by its processor time, as a pause is.
	cpuAfterPhases bool
	// failure follows the cause of a pause that left objects in place.
	failure string
	// cycleTitle, if set, names a concurrent cycle by its first event. It ends with
	// lastPhase, or with abortPhase, which is one line with no length.
	cycleTitle            func(first metrics.Event) string
	lastPhase, abortPhase string
}

// dialectOf knows a collector by a part of its name, so that a variant is logged
// as its family is. One that HotSpot lacks keeps its name, and is logged as CMS is.
func dialectOf(collector string) dialect {
	d := dialect{name: collector, capacityLabel: "Heap Max Capacity", phaseStartTags: "gc", phaseEndTags: "gc", sizesEveryPause: true}
	switch is := func(family string) bool { return strings.Contains(collector, family) }; {
	case is("g1"):
		d.name, d.failure, d.phaseStartTags, d.phaseEndTags = "G1", " (Evacuation Failure)", "gc,marking", "gc,marking"
		d.cycleTitle, d.lastPhase = func(metrics.Event) string { return "Concurrent Mark Cycle" }, "Concurrent Cleanup for Next Mark"
		d.abortPhase = "Concurrent Mark Abort"
	case is("zgc"):
		d.name, d.capacityLabel, d.phasesOnly = "The Z Garbage Collector", "Max Capacity", true
		d.cycleTitle, d.lastPhase = zgcTitle, "Concurrent Relocate"
	case is("shenandoah"):
		d.name, d.phaseStartTags, d.sizesEveryPause = "Shenandoah", "gc,start", false
	case is("cms"):
		d.name, d.cpuAfterPhases = "Concurrent Mark Sweep", true
	case is("serial"):
		d.name = "Serial"
	case is("parallel"):
		d.name = "Parallel"
	case is("epsilon"):
		d.name = "Epsilon"
	}
	return d
}

func (d dialect) aborts(e metrics.Event) bool { return d.abortPhase != "" && e.Name == d.abortPhase }

func zgcTitle(first metrics.Event) string {
	switch generation, _, _ := strings.Cut(first.Name, ": "); {
	case first.Major || generation == "O" || strings.HasSuffix(first.Name, "(Major)"):
		return major + causeOf(first)
	case strings.EqualFold(generation, "y"):
		return minor + causeOf(first)
	}
	return oneGeneration + causeOf(first)
}
