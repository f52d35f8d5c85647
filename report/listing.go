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

// String returns a table each of collectors, workloads, options and faults.
func (l Listing) String() string {
	collectors := newTable(cells("Collector", "Heap", "Design"))
	options := newTable(cells("Option", "Default", "Meaning"))
	addOptions := func(group []ListedOption) {
		options.AppendSeparator()
		for _, o := range group {
			options.AppendRow(cells(o.Name, o.Default, wrapAt(36, o.Help)))
		}
	}
	for _, c := range l.Collectors {
		collectors.AppendRow(cells(c.Name, c.MinHeap.String()+" to "+c.MaxHeap.String(), wrapAt(50, c.Summary)))
		addOptions(c.Options)
	}
	addOptions(l.RuntimeOptions)
	faults := newTable(cells("Fault", "Effect"))
	for _, f := range l.Faults {
		faults.AppendRow(cells(f.Name, wrapAt(58, f.Help)))
	}
	workloads := newTable(cells("Workload", "Size", "Ops", "Mutators", "Tests"), 2, 3, 4)
	for _, w := range l.Workloads {
		workloads.AppendRow(cells(w.Name, count(w.Size), count(w.Ops), count(w.Mutators), wrapAt(35, w.Summary+".", "Size: "+w.SizeMeaning+".")))
	}
	return paragraphs(collectors.Render(), workloads.Render(), options.Render(), faults.Render())
}
