package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gclab/result"
)

// MinHeaps returns a line for each collector's smallest heap on one workload.
func MinHeaps(found []result.MinHeap) string {
	work := traitsOf(&result.Result{Spec: found[0].Spec})
	o := overview{Title: wrap(phrase(phrase(work[:traitHeap]...), widthAsked(found[0].Settings))), Headings: []string{"Minimum heap", "Range", "Largest that failed", "Runs"}}
	notes := []string{fmt.Sprintf("The minimum completed %d runs of %[1]d. The range starts at the smallest heap that completed any.", result.Confirmations)}
	for _, m := range found {
		minimum, spread := m.Heap.String(), either(m.Sometimes < m.Heap, m.Sometimes.String()+"–", "")+m.Heap.String()
		failed := either(m.TooSmall == 0, "none", m.TooSmall.String()+" ("+failureWords(m.Why)+")")
		switch {
		case m.Partial:
			minimum, spread = either(m.Heap == 0, "unknown", "at most "+minimum), absent
			notes = append(notes, "Partial: the search under "+m.Collector+" was interrupted.")
		case m.TooSmall == 0:
			notes = append(notes, "Where none failed, the minimum is the least heap that the collector takes.")
		}
		o.Lines = append(o.Lines, line{m.Collector, []string{minimum, spread, failed, count(m.Runs)}})
	}
	o.Footnote = strings.TrimSpace(wrap(slices.Compact(notes)...))
	return paragraphs(o.String())
}
