package experiment

import (
	"errors"

	"example.com/gclab/collector/verify"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

// ErrInterrupted comes with whatever had been measured when a context ended.
var ErrInterrupted = errors.New("interrupted")

// ErrRebuilt refuses a run that other code would do than did the earlier ones.
var ErrRebuilt = errors.New("the program has been rebuilt or removed since it started: start it again")

// KindOf returns the kind of any error from this package.
func KindOf(err error) result.FailureKind {
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		return failure.Kind
	}
	if _, ok := errors.AsType[*mutator.OutOfMemoryError](err); ok {
		return result.OutOfMemory
	}
	if _, ok := errors.AsType[*verify.Error](err); ok {
		return result.Corruption
	}
	if crash, ok := errors.AsType[*safepoint.CrashError](err); ok && crash.Fault {
		return result.Corruption
	}
	if errors.Is(err, workload.ErrWrongResult) || errors.Is(err, mutator.ErrFreed) {
		return result.Corruption
	}
	return result.OtherFailure
}

// NewFailure records how a run failed.
func NewFailure(spec result.Spec, err error) *result.Failure {
	return &result.Failure{Collector: spec.Collector, Kind: KindOf(err), Message: err.Error(), Spec: &spec}
}
