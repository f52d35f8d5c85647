package experiment

import (
	"testing"

	"example.com/gclab/result"
	"example.com/gclab/sched"
	"example.com/gclab/workload"
)

func TestResultsSpellPlacementsAndUnitsAsTheEngineDoes(t *testing.T) {
	for engine, saved := range map[sched.Placement]result.Placement{
		sched.Bound: result.Bound, sched.Crowded: result.Crowded, sched.Taken: result.Taken,
		sched.Unsupported: result.Unsupported, sched.InProgram: result.InProgram,
	} {
		if result.Placement(engine) != saved {
			t.Errorf("the placement %q is read as %q", engine, saved)
		}
	}
	for engine, saved := range map[workload.Unit]result.Unit{workload.Bytes: result.Bytes, workload.Share: result.Share} {
		if result.Unit(engine) != saved {
			t.Errorf("the unit %q is read as %q", engine, saved)
		}
	}
}
