package result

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

// Exhausted reports whether a run lacked memory or time, and nothing else was wrong.
func (k FailureKind) Exhausted() bool { return k == OutOfMemory || k == TimedOut }
