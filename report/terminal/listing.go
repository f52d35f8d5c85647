package terminal

import (
	"example.com/gclab/report"
	"example.com/gclab/report/words"
)

// Listing returns a table each of collectors, workloads, options and faults.
func Listing(l report.Listing) string {
	collectors := newTable(cells("Collector", "Heap", "Design"))
	options := newTable(cells("Option", "Default", "Meaning"))
	addOptions := func(group []report.ListedOption) {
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
		workloads.AppendRow(cells(w.Name, words.Count(w.Size), words.Count(w.Ops), words.Count(w.Mutators), wrapAt(35, w.Summary+".", "Size: "+w.SizeMeaning+".")))
	}
	return paragraphs(collectors.Render(), workloads.Render(), options.Render(), faults.Render())
}
