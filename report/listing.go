package report

import (
	"example.com/gclab/collector"
	"example.com/gclab/experiment"
	"example.com/gclab/heap"
)

// Listing is a catalog as users see it, in text or as JSON.
type Listing struct {
	Format     int               `json:"format"`
	Collectors []listedCollector `json:"collectors"`
	Workloads  []listedWorkload  `json:"workloads"`
	// RuntimeOptions apply under every collector.
	RuntimeOptions []listedOption `json:"runtime_options"`
	Faults         []listedOption `json:"faults"`
}

// listedCollector is a collector in a [Listing].
type listedCollector struct {
	Name    string         `json:"name"`
	Summary string         `json:"summary"`
	MinHeap heap.Size      `json:"min_heap_bytes"`
	MaxHeap heap.Size      `json:"max_heap_bytes"`
	Options []listedOption `json:"options"`
}

// listedOption is an option in a [Listing].
type listedOption struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Help    string `json:"help"`
}

// listedWorkload is a workload in a [Listing], with its standard case.
type listedWorkload struct {
	Name        string `json:"name"`
	Summary     string `json:"summary"`
	SizeMeaning string `json:"size_meaning"`
	Size        int    `json:"size"`
	MaxSize     int    `json:"max_size"`
	Ops         uint64 `json:"ops"`
	Mutators    int    `json:"mutators"`
	Seed        uint64 `json:"seed"`
}

// NewListing lists a catalog.
func NewListing(catalog experiment.Catalog) Listing {
	l := Listing{Format: experiment.Format, RuntimeOptions: listOptions(collector.RuntimeOptions()), Faults: listOptions(collector.Faults())}
	for _, d := range catalog.Collectors {
		l.Collectors = append(l.Collectors, listedCollector{d.Name, d.Summary, d.MinHeap, d.MaxHeap, listOptions(d.Options)})
	}
	for _, w := range catalog.Workloads {
		d := w.Defaults
		l.Workloads = append(l.Workloads, listedWorkload{w.Name, w.Summary, w.SizeMeaning, d.Size, w.MaxSize, d.Ops, d.Mutators, d.Seed})
	}
	return l
}

func listOptions(settings []collector.Setting) []listedOption {
	options := []listedOption{}
	for _, o := range settings {
		options = append(options, listedOption{o.Name(), o.Default(), o.Help()})
	}
	return options
}

// String returns a table each of collectors, workloads, options and faults.
func (l Listing) String() string {
	collectors := newTable(cells("Collector", "Heap", "Design"))
	options := newTable(cells("Option", "Default", "Meaning"))
	addOptions := func(group []listedOption) {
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
