package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// NewTrace returns Chrome's JSON trace format, which Perfetto reads. Each run is
// a process that starts at time zero, so that runs lie side by side.
//
// Slices of one track must nest, and a stall can begin during a pause, so
// pauses have a track of their own and are not repeated on the mutators'.
func NewTrace(w io.Writer) Stream { return &trace{w: w, separator: "["} }

type trace struct {
	w         io.Writer
	separator string
	// lastID numbers processes and tracks alike.
	lastID int
}

// The kinds of entry.
const (
	slice    = "X"
	instant  = "i"
	counter  = "C"
	metadata = "M"
)

// entry is one trace event. Its times are in microseconds.
type entry[Args any] struct {
	Name     string       `json:"name"`
	Category metrics.Kind `json:"cat,omitempty"`
	Kind     string       `json:"ph"`
	Start    float64      `json:"ts"`
	Length   *float64     `json:"dur,omitempty"`
	Process  int          `json:"pid"`
	Track    int          `json:"tid"`
	Args     Args         `json:"args"`
}

type details struct {
	Name          string    `json:"name,omitempty"`
	Collection    int       `json:"collection,omitempty"`
	Cause         string    `json:"cause,omitempty"`
	SafepointWait float64   `json:"safepoint_wait_us,omitempty"`
	Thread        string    `json:"thread,omitempty"`
	Failed        bool      `json:"evacuation_failed,omitempty"`
	UsedBefore    heap.Size `json:"used_before_bytes,omitempty"`
	UsedAfter     heap.Size `json:"used_after_bytes,omitempty"`
}

func (t *trace) Run(spec result.Spec, _ heap.Size) Run {
	t.lastID++ // a thread with its process's number would be taken for the main one
	return &traceRun{trace: t, spec: spec, process: t.lastID, tracks: map[string]int{}, spaces: map[string]heap.Size{}}
}

func (t *trace) Finish() {
	if t.separator != "[" {
		fmt.Fprintln(t.w, "]")
	}
}

type traceRun struct {
	*trace
	spec    result.Spec
	process int
	tracks  map[string]int
	elapsed result.Seconds
	used    heap.Size
	// spaces has every space seen so far, so that one that empties is shown at zero.
	spaces map[string]heap.Size
}

func put[Args any](r *traceRun, e entry[Args]) {
	e.Process = r.process
	text, _ := json.Marshal(e) // it holds only strings and finite numbers
	fmt.Fprintf(r.w, "%s%s\n", r.separator, text)
	r.separator = ","
}

func microseconds(s result.Seconds) float64 { return float64(s.Duration()) / 1000 }

// track returns the number of a named track, and declares it on first use.
func (r *traceRun) track(name string) int {
	if r.tracks[name] == 0 {
		// Perfetto takes a thread's number to be unique in the whole trace.
		r.lastID++
		r.tracks[name] = r.lastID
		put(r, entry[details]{Name: "thread_name", Kind: metadata, Track: r.lastID, Args: details{Name: name}})
	}
	return r.tracks[name]
}

func (r *traceRun) slice(track, name string, kind metrics.Kind, from, to result.Seconds, args details) {
	length := float64(to.Duration()-from.Duration()) / 1000
	put(r, entry[details]{Name: name, Category: kind, Kind: slice, Start: microseconds(from), Length: &length, Track: r.track(track), Args: args})
}

func (r *traceRun) level(name string, at result.Seconds, values map[string]heap.Size) {
	put(r, entry[map[string]heap.Size]{Name: name, Kind: counter, Start: microseconds(at), Track: r.track(pauseTrack), Args: values})
}

const pauseTrack = "Pauses"

func (r *traceRun) Begin(time.Time) {
	put(r, entry[details]{Name: "process_name", Kind: metadata, Track: r.track(pauseTrack), Args: details{Name: describe(r.spec)}})
	for i := range min(r.spec.Mutators, result.MaxMutators) {
		r.track(result.MutatorName(i))
	}
}

func (r *traceRun) Event(e metrics.Event) {
	args := details{
		Collection: e.Collection, Cause: e.Cause, SafepointWait: microseconds(result.SecondsOf(e.SafepointWait)), Thread: e.Thread,
		Failed: e.EvacuationFailed, UsedBefore: e.UsedBefore, UsedAfter: e.UsedAfter,
	}
	track, gang := pauseTrack, "Pause"
	switch e.Kind {
	case metrics.Stall:
		track = cmp.Or(e.Thread, "Stalls")
	case metrics.Concurrent:
		track = cmp.Or(e.Thread, "Concurrent")
		gang = track
	case metrics.Pause:
		if straggler := r.tracks[e.Thread]; straggler != 0 {
			put(r, entry[details]{Name: "Last to stop", Kind: instant, Start: microseconds(result.Elapsed(e.Start.Add(e.SafepointWait))), Track: straggler})
		}
	}
	r.slice(track, e.Name, e.Kind, result.Elapsed(e.Start), result.Elapsed(e.End()), args)
	for _, shift := range e.Shifts {
		r.slice(fmt.Sprintf("%s worker %d", gang, shift.Worker), e.Name, "", result.Elapsed(shift.Start), result.Elapsed(shift.End), details{})
	}
	if e.UsedBefore > 0 {
		r.use(result.Elapsed(e.Start), e.UsedBefore)
		r.use(result.Elapsed(e.End()), e.UsedAfter)
	}
}

func (r *traceRun) use(at result.Seconds, used heap.Size) {
	if used != r.used {
		r.used = used
		r.level("Heap in use", at, map[string]heap.Size{"bytes": used})
	}
}

func (*traceRun) Latencies(result.Seconds, result.Histogram) {}

func (r *traceRun) Sample(s result.Sample) {
	r.elapsed = s.At
	for space := range r.spaces {
		r.spaces[space] = 0
	}
	for space, occupancy := range s.Spaces {
		r.spaces[space] = occupancy.Used
	}
	if len(r.spaces) > 0 {
		r.level("Used in", s.At, r.spaces)
	}
}

// End gives every mutator a slice, since a viewer hides a track that has none.
func (r *traceRun) End() {
	for i := 0; r.elapsed > 0 && i < min(r.spec.Mutators, result.MaxMutators); i++ {
		r.slice(result.MutatorName(i), "Timed part", "", 0, r.elapsed, details{})
	}
}
