package result

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"example.com/gclab/heap"
)

// MaxMutators bounds Settings.Mutators.
const MaxMutators = 1024

// Spec is everything that describes one run.
type Spec struct {
	Collector string `json:"collector"`
	Workload  string `json:"workload"`
	// Definition is the workload itself, if it came from a file.
	Definition Definition `json:"definition,omitempty"`
	Settings   `json:"settings"`
}

// Edition tells apart workload files of one name. It is empty for a built-in workload.
func (s Spec) Edition() string {
	if s.Definition == "" {
		return ""
	}
	return Digest(s.Definition)[:6]
}

// Digest returns a name for a value that is the same in every process.
func Digest[T Spec | Definition](value T) string {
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

// Planned returns how long the timed part is meant to take, or 0 if that
// depends on the collector's speed.
func (s Settings) Planned() Seconds {
	if s.Duration == 0 && s.Rate > 0 {
		return Seconds(float64(s.Ops) * float64(s.Mutators) / s.Rate)
	}
	return s.Duration
}
