package experiment

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/sched"
	"example.com/gclab/workload"
	"example.com/gclab/workload/custom"
)

// Limits of a Spec. The collector bounds the heap, and the workload the size.
const (
	MaxMutators = 1024
	MaxOps      = 1_000_000_000_000
	minRate     = 0.01
	maxRate     = 1_000_000_000
	minDuration = time.Millisecond
	maxDuration = 24 * time.Hour
)

// StandardHeap is the heap that the workloads' default sizes are meant for.
const StandardHeap = 512 * heap.MiB

// Spec is everything that describes one run.
type Spec struct {
	Collector string `json:"collector"`
	Workload  string `json:"workload"`
	// Definition is the workload itself, if it came from a file.
	Definition *custom.Definition `json:"definition,omitempty"`
	Settings   `json:"settings"`
}

// Edition tells apart workload files of one name. It is empty for a built-in workload.
func (s Spec) Edition() string {
	if s.Definition == nil {
		return ""
	}
	return Digest(s.Definition)[:6]
}

// sameAs reports whether two specs of one plan describe the same run. A result has the catalog's spelling of its names.
func (s Spec) sameAs(other Spec) bool {
	key := func(s Spec) string {
		s.Collector, s.Workload = strings.ToLower(s.Collector), strings.ToLower(s.Workload)
		return Digest(s)
	}
	return key(s) == key(other)
}

// Digest returns a name for a value that is the same in every process.
func Digest[T Spec | *custom.Definition](value T) string {
	text, _ := json.Marshal(value) // only NaN would fail, and checks refuse it
	return fmt.Sprintf("%.10x", sha256.Sum256(text))
}

// Settings are the parameters of a run. Exactly one of Ops and Duration is set.
type Settings struct {
	// Size and Ops are per mutator.
	Size     int     `json:"size"`
	Ops      uint64  `json:"ops,omitempty"`
	Duration Seconds `json:"duration_seconds,omitempty"`
	// WarmUp is how many operations each mutator does before the timed part.
	WarmUp   uint64 `json:"warm_up,omitempty"`
	Mutators int    `json:"mutators"`
	Seed     uint64 `json:"seed"`
	// Rate is the operations a second of all mutators together, or 0 for a closed loop.
	Rate float64   `json:"rate,omitempty"`
	Heap heap.Size `json:"heap_bytes"`
	// Cores is how many of the allowed cores to use, or 0 for all.
	Cores int `json:"cores,omitempty"`
	// Workers is the number of collector threads, or 0 for HotSpot's choice.
	Workers int `json:"gc_workers,omitempty"`
	// Options holds values for this collector's options, as a user would type them.
	Options map[string]string `json:"options,omitempty"`
	// Inject holds values for faults, likewise.
	Inject    map[string]string `json:"inject,omitempty"`
	HugePages bool              `json:"huge_pages"`
	PreTouch  bool              `json:"pre_touch"`
	Verify    bool              `json:"verify"`
	// WideRefs keeps references at eight bytes under a collector that would compress them.
	WideRefs bool `json:"wide_refs,omitempty"`
}

// NewSettings returns settings for a closed loop with the given parameters. They
// ask for huge pages, and for pre-touching if the heap fits in half of the free memory.
func NewSettings(params workload.Params, heapSize heap.Size) Settings {
	s := Settings{Size: params.Size, Ops: params.Ops, Mutators: params.Mutators, Seed: params.Seed, HugePages: true}
	s.SetHeap(heapSize)
	return s
}

// SetHeap sets the heap's size, and the pre-touching that is the default for it.
func (s *Settings) SetHeap(size heap.Size) {
	s.Heap, s.PreTouch = size, size <= collector.FreeMemory()/2
}

// Planned returns how long the timed part is meant to take, or 0 if that
// depends on the collector's speed.
func (s Settings) Planned() Seconds {
	if s.Duration == 0 && s.Rate > 0 {
		return Seconds(float64(s.Ops) * float64(s.Mutators) / s.Rate)
	}
	return s.Duration
}

func (s Settings) timetable(mutator int) timetable { return timetable{s.Rate, s.Mutators, mutator} }

// quota returns the most operations that a mutator does in the timed part.
func (s Settings) quota(mutator int) uint64 {
	switch {
	case s.Duration == 0:
		return s.Ops
	case s.Rate == 0:
		return math.MaxUint64
	default:
		return s.timetable(mutator).within(s.Duration.Duration())
	}
}

func (s Settings) check(w workload.Workload) error {
	longest := SecondsOf(maxDuration)
	switch {
	case s.Size < 1 || s.Size > w.MaxSize:
		return fmt.Errorf("a size of %d is out of range: %s takes 1 to %d (%s)", s.Size, w.Name, w.MaxSize, w.SizeMeaning)
	case s.Mutators < 1 || s.Mutators > MaxMutators:
		return fmt.Errorf("%d mutators is out of range: use 1 to %d", s.Mutators, MaxMutators)
	case (s.Ops == 0) == (s.Duration == 0):
		return errors.New("a run takes either a number of ops or a duration")
	case s.Ops > MaxOps:
		return fmt.Errorf("%d ops is out of range: use 1 to %d", s.Ops, MaxOps)
	case s.WarmUp > MaxOps:
		return fmt.Errorf("a warm-up of %d ops is out of range: use 0 to %d", s.WarmUp, MaxOps)
	case s.Duration != 0 && !within(s.Duration, SecondsOf(minDuration), longest):
		return fmt.Errorf("a duration of %v is out of range: use %v to %v", s.Duration.Duration(), minDuration, maxDuration)
	case s.Rate != 0 && !within(s.Rate, minRate, maxRate):
		return fmt.Errorf("a rate of %g is out of range: use %g to %d operations a second", s.Rate, minRate, maxRate)
	case s.Duration != 0 && s.Rate != 0 && operationsIn(s.Duration.Duration(), s.Rate) == 0:
		return fmt.Errorf("a rate of %g plans no operation in %v: raise the rate or the duration", s.Rate, s.Duration.Duration())
	case s.Planned() > longest:
		return fmt.Errorf("%d ops at a rate of %g would take over %v: give fewer ops or a duration", s.Ops, s.Rate, maxDuration)
	}
	return sched.CheckCores(s.Cores)
}

// within is false for NaN.
func within[T ~float64](value, low, high T) bool { return low <= value && value <= high }

// Seconds is a time as result files hold it.
type Seconds float64

// SecondsOf converts a duration.
func SecondsOf(d time.Duration) Seconds { return Seconds(float64(d) / float64(time.Second)) }

// Duration rounds s to a nanosecond.
func (s Seconds) Duration() time.Duration {
	return time.Duration(math.Round(float64(s) * float64(time.Second)))
}
