package experiment

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/result"
	"example.com/gclab/sched"
	"example.com/gclab/workload"
)

// Limits of a Spec. The collector bounds the heap, and the workload the size.
const (
	MaxOps      = 1_000_000_000_000
	minRate     = 0.01
	maxRate     = 1_000_000_000
	minDuration = time.Millisecond
	maxDuration = 24 * time.Hour
)

// StandardHeap is the heap that the workloads' default sizes are meant for.
const StandardHeap = 512 * heap.MiB

// sameRun reports whether two specs of one plan describe the same run. A result has the catalog's spelling of its names.
func sameRun(s, other result.Spec) bool {
	key := func(s result.Spec) string {
		s.Collector, s.Workload = strings.ToLower(s.Collector), strings.ToLower(s.Workload)
		return result.Digest(s)
	}
	return key(s) == key(other)
}

// NewSettings returns settings for a closed loop with the given parameters. They
// ask for huge pages, and for pre-touching if the heap fits in half of the free memory.
func NewSettings(params workload.Params, heapSize heap.Size) result.Settings {
	s := result.Settings{Size: params.Size, Ops: params.Ops, Mutators: params.Mutators, Seed: params.Seed, HugePages: true}
	SetHeap(&s, heapSize)
	return s
}

// SetHeap sets the heap's size, and the pre-touching that is the default for it.
func SetHeap(s *result.Settings, size heap.Size) {
	s.Heap, s.PreTouch = size, size <= collector.FreeMemory()/2
}

func timetableOf(s result.Settings, mutator int) timetable {
	return timetable{s.Rate, s.Mutators, mutator}
}

// quotaOf returns the most operations that a mutator does in the timed part.
func quotaOf(s result.Settings, mutator int) uint64 {
	switch {
	case s.Duration == 0:
		return s.Ops
	case s.Rate == 0:
		return math.MaxUint64
	default:
		return timetableOf(s, mutator).within(s.Duration.Duration())
	}
}

func checkSettings(s result.Settings, w workload.Workload) error {
	longest := result.SecondsOf(maxDuration)
	switch {
	case s.Size < 1 || s.Size > w.MaxSize:
		return fmt.Errorf("a size of %d is out of range: %s takes 1 to %d (%s)", s.Size, w.Name, w.MaxSize, w.SizeMeaning)
	case s.Mutators < 1 || s.Mutators > result.MaxMutators:
		return fmt.Errorf("%d mutators is out of range: use 1 to %d", s.Mutators, result.MaxMutators)
	case (s.Ops == 0) == (s.Duration == 0):
		return errors.New("a run takes either a number of ops or a duration")
	case s.Ops > MaxOps:
		return fmt.Errorf("%d ops is out of range: use 1 to %d", s.Ops, MaxOps)
	case s.WarmUp > MaxOps:
		return fmt.Errorf("a warm-up of %d ops is out of range: use 0 to %d", s.WarmUp, MaxOps)
	case s.Duration != 0 && !inRange(s.Duration, result.SecondsOf(minDuration), longest):
		return fmt.Errorf("a duration of %v is out of range: use %v to %v", s.Duration.Duration(), minDuration, maxDuration)
	case s.Rate != 0 && !inRange(s.Rate, minRate, maxRate):
		return fmt.Errorf("a rate of %g is out of range: use %g to %d operations a second", s.Rate, minRate, maxRate)
	case s.Duration != 0 && s.Rate != 0 && operationsIn(s.Duration.Duration(), s.Rate) == 0:
		return fmt.Errorf("a rate of %g plans no operation in %v: raise the rate or the duration", s.Rate, s.Duration.Duration())
	case s.Planned() > longest:
		return fmt.Errorf("%d ops at a rate of %g would take over %v: give fewer ops or a duration", s.Ops, s.Rate, maxDuration)
	}
	return sched.CheckCores(s.Cores)
}

// inRange is false for NaN.
func inRange[T ~float64](value, low, high T) bool { return low <= value && value <= high }
