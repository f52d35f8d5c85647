package experiment

import (
	"errors"

	"example.com/gclab/collector/verify"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/workload"
)

// ErrInterrupted comes with whatever had been measured when a context ended.
var ErrInterrupted = errors.New("interrupted")

// ErrRebuilt refuses a run that other code would do than did the earlier ones.
var ErrRebuilt = errors.New("the program has been rebuilt or removed since it started: start it again")

// FailureKind sorts failures by what a user should do about them.
type FailureKind string

// The kinds of failure.
const (
	// OutOfMemory means that the simulated heap was too small.
	OutOfMemory FailureKind = "out_of_memory"
	// Corruption is a failed verification, a bad address or a wrong checksum: a collector's fault.
	Corruption FailureKind = "corruption"
	// TimedOut is a run that was stopped at its time limit.
	TimedOut     FailureKind = "timed_out"
	OtherFailure FailureKind = "other"
)

// Failure is an error in a form that can be saved, or sent between processes.
type Failure struct { //nolint:errname // named after the "failures" of a result file
	// Collector is empty for a failure that is no single run's.
	Collector string      `json:"collector,omitempty"`
	Kind      FailureKind `json:"kind"`
	Message   string      `json:"message"`
	// Spec is the run that failed.
	Spec *Spec `json:"spec,omitempty"`
	// Expected makes this a data point, and no error: finding such limits was the purpose.
	Expected bool `json:"expected,omitempty"`
}

func (f *Failure) Error() string {
	if f.Collector == "" {
		return f.Message
	}
	return f.Collector + ": " + f.Message
}

// KindOf returns the kind of any error from this package.
func KindOf(err error) FailureKind {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Kind
	}
	if _, ok := errors.AsType[*mutator.OutOfMemoryError](err); ok {
		return OutOfMemory
	}
	if _, ok := errors.AsType[*verify.Error](err); ok {
		return Corruption
	}
	if crash, ok := errors.AsType[*safepoint.CrashError](err); ok && crash.Fault {
		return Corruption
	}
	if errors.Is(err, workload.ErrWrongResult) || errors.Is(err, mutator.ErrFreed) {
		return Corruption
	}
	return OtherFailure
}

// NewFailure records how a run failed.
func NewFailure(spec Spec, err error) *Failure {
	return &Failure{Collector: spec.Collector, Kind: KindOf(err), Message: err.Error(), Spec: &spec}
}

// Exhausted reports whether a run lacked memory or time, and nothing else was wrong.
func (k FailureKind) Exhausted() bool { return k == OutOfMemory || k == TimedOut }
