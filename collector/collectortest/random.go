package collectortest

import (
	"fmt"
	"testing"
	"time"

	"example.com/gclab/collector/collectortest/torture"
)

const shrinkTime = 10 * time.Second

// randomPrograms runs some of the programs that bench torture runs.
func (s Subject) randomPrograms(t *testing.T, seeds ...uint64) {
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			program := torture.NewProgram(seed)
			if slowdown > 1 {
				program.Steps, program.Rounds, program.HeapMiB = program.Steps/10, 1, min(program.HeapMiB, 16)
			}
			subject := torture.Subject(s)
			if _, err := subject.Run(program); err != nil {
				shrunk, failure := subject.Shrink(program, err, shrinkTime)
				t.Errorf("the program %v failed. It shrinks to %v:\n%v", program, shrunk, failure)
			}
		})
	}
}
