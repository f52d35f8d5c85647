package result

import (
	"strings"

	"example.com/gclab/metrics"
)

// Classify tells an event's role and generation by its name. It is for
// the point at which an event comes in with a name only, as from a file or a log.
func Classify(kind metrics.Kind, name string) (metrics.Role, metrics.Generation) {
	if kind == metrics.Stall {
		return metrics.NoRole, metrics.WholeHeap
	}
	if step, old := strings.CutPrefix(name, "O: "); old {
		return roleOf(step), metrics.Old
	}
	step, young := strings.CutPrefix(name, "Y: ")
	switch {
	case !young:
		return roleOf(name), metrics.WholeHeap
	case strings.HasSuffix(step, "(Major)"):
		return roleOf(step), metrics.YoungAndOld
	}
	return roleOf(step), metrics.Young
}

func roleOf(name string) metrics.Role {
	switch name {
	case "Concurrent Cleanup for Next Mark", "Concurrent Relocate":
		return metrics.LastStep
	case "Concurrent Mark Abort":
		return metrics.CycleAbort
	case "Pause Count":
		return metrics.WholeCollection
	}
	if strings.HasPrefix(name, "Pause Young") || strings.HasPrefix(name, "Pause Full") || strings.HasPrefix(name, "Pause Degenerated") {
		return metrics.WholeCollection
	}
	return metrics.CycleStep
}
