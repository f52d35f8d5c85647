package result

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"example.com/gclab/metrics"
)

// maxSeconds bounds the times in a file, far above any run's and far below overflow.
const maxSeconds = 1e8

// savedFile has the keys of a result and of a comparison, so that one pass reads either.
type savedFile struct {
	Result
	Runs         []*Result    `json:"runs"`
	Failures     []*Failure   `json:"failures"`
	Controls     []*Result    `json:"idle_controls"`
	LatencyLimit LatencyLimit `json:"latency_limit"`
}

// parse reads and checks the text of a result file.
func parse(text []byte) (*Comparison, error) {
	var f savedFile
	if err := decode(text, &f); err != nil {
		// A newer format may have changed anything else, and is then the cause.
		var head struct {
			Format int `json:"format"`
		}
		return nil, cmp.Or(decode(text, &head), checkFormat(head.Format), err)
	}
	if f.Runs == nil {
		return f.Alone(), f.check()
	}
	c := &Comparison{Format: f.Format, Partial: f.Partial, Runs: f.Runs, Failures: f.Failures, Controls: f.Controls, LatencyLimit: f.LatencyLimit}
	return c, cmp.Or(checkFormat(c.Format), c.check())
}

// embeddedName is a Go struct's name in the path to a key. No key has a capital.
var embeddedName = regexp.MustCompile(`[A-Z]\w*\.`)

func decode[T any](text []byte, into *T) error {
	err := json.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not a saved result: line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("not a saved result: it holds a JSON %s, not an object", mismatch.Value)
		}
		return fmt.Errorf("%q cannot be a JSON %s", embeddedName.ReplaceAllString(mismatch.Field, ""), mismatch.Value)
	}
	return err
}

func checkFormat(format int) error {
	switch {
	case format < 1:
		return errors.New(`not a saved result: it has no "format"`)
	case format > Format:
		return fmt.Errorf("format %d is newer than this build, which reads up to format %d", format, Format)
	}
	return nil
}

func (c *Comparison) check() error {
	if slices.Contains(c.Runs, nil) || slices.Contains(c.Controls, nil) || slices.Contains(c.Failures, nil) {
		return errors.New("a run or a failure is null")
	}
	if len(c.Runs)+len(c.Failures)+len(c.Controls) == 0 && !c.Partial {
		return errors.New(`"runs" is empty`)
	}
	for i, r := range slices.Concat(c.Runs, c.Controls) {
		if err := r.check(); err != nil {
			return fmt.Errorf("run %d: %w", i+1, err)
		}
	}
	return nil
}

// check refuses a result that would be misreported.
func (r *Result) check() error {
	if err := checkFormat(r.Format); err != nil {
		return err
	}
	switch {
	case r.Collector == "" || r.Workload == "":
		return errors.New(`"collector" or "workload" is missing`)
	case r.ReferenceBytes != 0 && r.ReferenceBytes != CompressedReference && r.ReferenceBytes != WideReference:
		return errors.New(`"reference_bytes" is neither 4 nor 8`)
	case r.Partial && r.Seconds == 0:
		return nil
	case !within(r.Seconds, 1e-9, maxSeconds) && (r.Log == nil || r.Seconds != 0):
		return errors.New(`"seconds" is missing or out of range`)
	case r.Pauses == nil || r.Stalls == nil && r.Log == nil:
		return errors.New(`"pauses" or "stalls" is missing`)
	case r.Latency != nil && r.Latency.Histogram.text == "":
		return errors.New(`"latency" has no "histogram"`)
	}
	if r.HeapMap != nil {
		if err := r.HeapMap.check(); err != nil {
			return err
		}
	}
	return r.checkEvents()
}

func (r *Result) checkEvents() error {
	counts := map[metrics.Kind]int64{metrics.Pause: 0, metrics.Stall: 0, metrics.Concurrent: 0}
	for i, e := range r.Events {
		if _, known := counts[e.Kind]; !known {
			return fmt.Errorf("event %d has the unknown kind %q", i+1, e.Kind)
		}
		if !within(Elapsed(e.Start), -maxSeconds, maxSeconds) || e.SafepointWait < 0 || e.SafepointWait > e.Duration || e.Duration > maxSeconds*time.Second {
			return fmt.Errorf("event %d has a time that is out of range", i+1)
		}
		counts[e.Kind]++
	}
	stalls := cmp.Or(r.Stalls, &Summary{})
	if counts[metrics.Pause] != r.Pauses.Count || counts[metrics.Stall] != stalls.Count {
		return fmt.Errorf(`it counts %d pauses and %d stalls, but "events" holds %d and %d`,
			r.Pauses.Count, stalls.Count, counts[metrics.Pause], counts[metrics.Stall])
	}
	return nil
}
