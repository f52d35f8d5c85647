package report

import "example.com/gclab/experiment"

// MinHeaps returns a line for each collector's smallest heap on one workload.
func MinHeaps(found []experiment.MinHeap) string {
	work := traitsOf(&experiment.Result{Spec: found[0].Spec})
	o := overview{Title: wrap(phrase(work[:traitHeap]...)), Headings: []string{"Minimum heap", "Largest that failed", "Runs"}}
	for _, m := range found {
		failed := m.TooSmall.String() + " (" + failureWords(m.Why) + ")"
		if m.TooSmall == 0 {
			failed, o.Footnote = "none", "Where none failed, the minimum is the least heap that the collector takes."
		}
		o.Lines = append(o.Lines, line{m.Collector, []string{m.Heap.String(), failed, count(m.Runs)}})
	}
	return paragraphs(o.String())
}
