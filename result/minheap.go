package result

import (
	"example.com/gclab/heap"
)

// Confirmations is how many runs a search does in the heaps on either side of its answer.
const Confirmations = 3

// MinHeap is the smallest heap in which a run completed every time. Near it, a concurrent
// or parallel collector completes in some runs and not in others.
type MinHeap struct {
	// Spec has that heap, which is 0 if the search was interrupted before any completed.
	Spec
	// Sometimes is the smallest heap in which any run completed.
	Sometimes heap.Size `json:"sometimes_bytes,omitempty"`
	// TooSmall is the largest heap that failed, and Why says how. Both are
	// absent if the run completes in the least heap that the collector takes.
	TooSmall heap.Size   `json:"too_small_bytes,omitempty"`
	Why      FailureKind `json:"failure,omitempty"`
	Runs     int         `json:"runs"`
	// Partial says that the search was interrupted, so that Heap is only an upper bound.
	Partial bool `json:"partial,omitempty"`
}
