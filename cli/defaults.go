package cli

import (
	"time"

	"example.com/gclab/heap"
)

// The quick case runs when neither a workload nor a size is given. It is far
// smaller than a standard case, so that a comparison takes well under a minute
// on two cores. One run has 50 to 90 pauses under G1 or ZGC, among them G1's
// marking and mixed ones, and leaves ZGC the room to keep up without stalls.
const (
	quickWorkload = "lru"
	quickSize     = 50_000
	quickOps      = 3_000_000
	// quickWarmUp takes the heap through its first cycles, and the collector past its first guesses.
	quickWarmUp = 1_000_000
	quickHeap   = 64 * heap.MiB
)

const (
	defaultTurnsKept = 3
	defaultAddress   = "127.0.0.1:9464"
	// defaultTurn lets two collectors do both loops three times in a dashboard's window of a minute.
	defaultTurn = 5 * time.Second
	// defaultCompared is how many collectors, from the front of the catalog, are compared.
	defaultCompared = 2
)
