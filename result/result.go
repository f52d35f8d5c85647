package result

import (
	"fmt"
	"time"

	"example.com/gclab/heap"
)

// Format is the version of the result file that this package writes, and the newest that it reads.
const Format = 1

// Result is what one run measured. A run that was interrupted in its set-up
// measured nothing, and has only its description.
type Result struct {
	Format int `json:"format"`
	Spec
	// Partial says that the run was interrupted. It then has no checksum.
	Partial  bool   `json:"partial,omitempty"`
	Checksum string `json:"checksum,omitempty"`

	Seconds    Seconds `json:"seconds,omitempty"`
	Operations uint64  `json:"operations,omitempty"`
	// Throughput is in operations a second.
	Throughput float64 `json:"operations_per_second,omitempty"`
	// MutatorOperations is each mutator's share of Operations.
	MutatorOperations []uint64 `json:"mutator_operations,omitempty"`
	// Missed counts the operations that an overloaded open loop had not begun when its time ran out.
	Missed uint64 `json:"missed_operations,omitempty"`

	Pauses *Summary `json:"pauses,omitempty"`
	// SafepointWaits is the part of each pause that was spent waiting for threads to stop.
	SafepointWaits *Summary `json:"safepoint_waits,omitempty"`
	Stalls         *Summary `json:"stalls,omitempty"`
	// Latency is measured by an open loop only.
	Latency *Latency `json:"latency,omitempty"`
	// Slowest has its worst delays, longest first.
	Slowest []Delay `json:"slowest,omitempty"`
	// Verification is the time that checking the heap took, which is in no pause.
	Verification Seconds `json:"verification_seconds,omitempty"`

	CollectorCPU *Seconds `json:"collector_cpu_seconds,omitempty"`
	// MutatorCPU is the whole process's processor time, less the collector's.
	MutatorCPU *Seconds  `json:"mutator_cpu_seconds,omitempty"`
	PeakHeap   heap.Size `json:"peak_heap_bytes,omitempty"`
	// FinalHeap is what was in use at the end.
	FinalHeap heap.Size         `json:"final_heap_bytes,omitempty"`
	Counters  map[string]uint64 `json:"counters,omitempty"`
	// Gauges are levels at the end of the timed part.
	Gauges map[string]uint64 `json:"gauges,omitempty"`
	// GoCollector is what Go's own collector did meanwhile. None of it is counted as a pause.
	GoCollector *GoCollector `json:"go_collector,omitempty"`
	// Figures are what a workload file asked for, beside what the run achieved.
	Figures []Figure `json:"workload_figures,omitempty"`
	// Log is set if the result was read from a JVM's log, which may lack any figure but the pauses.
	Log *LogSource `json:"log,omitempty"`

	// OptionsInForce holds every option of the collector, the defaults too.
	OptionsInForce    map[string]string `json:"options_in_force,omitempty"`
	ParallelWorkers   int               `json:"parallel_workers"`
	ConcurrentWorkers int               `json:"concurrent_workers"`
	// ReferenceBytes is the width of a reference as the file has it. [Result.ReferenceSize] also knows older files.
	ReferenceBytes heap.Size `json:"reference_bytes,omitempty"`
	// Placement says how the threads were put on cores.
	Placement Placement `json:"placement,omitempty"`
	// Round is set by a comparison.
	Round   Round   `json:"round,omitzero"`
	Build   Build   `json:"build"`
	Machine Machine `json:"machine"`
	// Started is when the timed part began.
	Started time.Time `json:"started,omitzero"`

	HeapMap *HeapMap `json:"heap_map,omitempty"`
	// Events are in the order of their starts.
	Events Events `json:"events,omitzero"`
}

// Measured reports whether the run reached its timed part.
func (r *Result) Measured() bool { return r.Seconds > 0 || r.Log != nil }

// The widths of a reference.
const (
	CompressedReference heap.Size = 4
	WideReference       heap.Size = 8
)

// ReferenceSize returns how many bytes a reference took, or 0 if that is unknown.
func (r *Result) ReferenceSize() heap.Size {
	if r.ReferenceBytes == 0 && r.Log == nil && r.Mutators > 0 {
		return WideReference // gclab had no other width before it recorded one
	}
	return r.ReferenceBytes
}

// LogSource is what a result keeps of the log that it was read from.
type LogSource struct {
	Name    string `json:"name"`
	Version string `json:"jvm_version,omitempty"`
	// Notes must be shown with the figures.
	Notes []string `json:"notes"`
	// Heap is every reading of the heap's use.
	Heap []HeapUse `json:"heap,omitempty"`
}

// HeapUse is the heap in use around a collection that ended at a given time.
type HeapUse struct {
	End    Seconds   `json:"end_seconds"`
	Before heap.Size `json:"before_bytes"`
	After  heap.Size `json:"after_bytes"`
}

// Alone returns a comparison of this run alone.
func (r *Result) Alone() *Comparison {
	return &Comparison{Format: Format, Partial: r.Partial, Runs: []*Result{r}}
}

// Round is a set of runs, one of each collector, that were made one straight after another.
type Round struct {
	// Series is drawn at random for each loop of a comparison, and Number counts from 1 within it.
	Series string `json:"series"`
	Number int    `json:"number"`
	// Sequential says that the results so far decided whether there was another round.
	Sequential bool `json:"sequential,omitempty"`
}

// MutatorName returns what events call a run's mutator i.
func MutatorName(i int) string { return fmt.Sprintf("mutator %d", i) }
