package export

import (
	"strings"

	"example.com/gclab/metrics"
)

// cycleKind is a concurrent cycle as a log titles it.
type cycleKind string

const (
	markCycle     cycleKind = "Concurrent Mark Cycle"
	oneGeneration cycleKind = "Garbage Collection"
	minor         cycleKind = "Minor Collection"
	major         cycleKind = "Major Collection"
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
	// cycleOf, if set, tells a concurrent cycle's kind by its first event. Without it, cycles have no lines of their own.
	cycleOf func(first metrics.Event) cycleKind
}

// dialectOf knows a collector by a part of its name, so that a variant is logged
// as its family is. One that HotSpot lacks keeps its name, and is logged as CMS is.
func dialectOf(collector string) dialect {
	d := dialect{name: collector, capacityLabel: "Heap Max Capacity", phaseStartTags: "gc", phaseEndTags: "gc", sizesEveryPause: true}
	switch is := func(family string) bool { return strings.Contains(collector, family) }; {
	case is("g1"):
		d.name, d.failure, d.phaseStartTags, d.phaseEndTags = "G1", " (Evacuation Failure)", "gc,marking", "gc,marking"
		d.cycleOf = func(metrics.Event) cycleKind { return markCycle }
	case is("zgc"):
		d.name, d.capacityLabel, d.phasesOnly = "The Z Garbage Collector", "Max Capacity", true
		d.cycleOf = zgcCycle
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

func zgcCycle(first metrics.Event) cycleKind {
	switch {
	case first.Major || first.Generation == metrics.Old || first.Generation == metrics.YoungAndOld:
		return major
	case first.Generation == metrics.Young:
		return minor
	}
	return oneGeneration
}
