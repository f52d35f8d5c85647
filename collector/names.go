package collector

import (
	"slices"

	"example.com/gclab/mutator"
)

// AllCauses returns the design's causes, and those that the runtime gives.
func (d Design) AllCauses() []string { return slices.Concat(mutator.Causes(), d.Causes) }

// Names and causes that several designs have, as HotSpot's log spells them.
const (
	PauseFull         = "Pause Full"
	PauseRemark       = "Pause Remark"
	AllocationFailure = "Allocation Failure"
)

// Injected is the cause of what an injected fault sets off.
const Injected = "Injected"
