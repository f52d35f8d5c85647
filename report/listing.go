package report

import (
	"example.com/gclab/heap"
)

// Listing is a catalog as users see it, in text or as JSON.
type Listing struct {
	Format     int               `json:"format"`
	Collectors []ListedCollector `json:"collectors"`
	Workloads  []ListedWorkload  `json:"workloads"`
	// RuntimeOptions apply under every collector.
	RuntimeOptions []ListedOption `json:"runtime_options"`
	Faults         []ListedOption `json:"faults"`
}

// ListedCollector is a collector in a [Listing].
type ListedCollector struct {
	Name    string         `json:"name"`
	Summary string         `json:"summary"`
	MinHeap heap.Size      `json:"min_heap_bytes"`
	MaxHeap heap.Size      `json:"max_heap_bytes"`
	Options []ListedOption `json:"options"`
}

// ListedOption is an option in a [Listing].
type ListedOption struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Help    string `json:"help"`
}

// ListedWorkload is a workload in a [Listing], with its standard case.
type ListedWorkload struct {
	Name        string `json:"name"`
	Summary     string `json:"summary"`
	SizeMeaning string `json:"size_meaning"`
	Size        int    `json:"size"`
	MaxSize     int    `json:"max_size"`
	Ops         uint64 `json:"ops"`
	Mutators    int    `json:"mutators"`
	Seed        uint64 `json:"seed"`
}
