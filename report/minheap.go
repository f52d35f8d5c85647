package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// MinHeapOverview has a line for each collector's smallest heap on one workload.
func MinHeapOverview(found []result.MinHeap) Overview {
	work := traitsOf(&result.Result{Spec: found[0].Spec})
	o := Overview{Title: words.Phrase(words.Phrase(work[:traitHeap]...), widthAsked(found[0].Settings)), Headings: []string{"Minimum heap", "Range", "Largest that failed", "Runs"}}
	notes := []string{fmt.Sprintf("The minimum completed %d runs of %[1]d. The range starts at the smallest heap that completed any.", result.Confirmations)}
	for _, m := range found {
		minimum, spread := m.Heap.String(), words.Either(m.Sometimes < m.Heap, m.Sometimes.String()+"–", "")+m.Heap.String()
		failed := words.Either(m.TooSmall == 0, "none", m.TooSmall.String()+" ("+failureWords(m.Why)+")")
		switch {
		case m.Partial:
			minimum, spread = words.Either(m.Heap == 0, "unknown", "at most "+minimum), words.Absent
			notes = append(notes, "Partial: the search under "+m.Collector+" was interrupted.")
		case m.TooSmall == 0:
			notes = append(notes, "Where none failed, the minimum is the least heap that the collector takes.")
		}
		o.Lines = append(o.Lines, Line{m.Collector, []string{minimum, spread, failed, words.Count(m.Runs)}})
	}
	o.Footnote = strings.Join(slices.Compact(notes), "\n")
	return o
}
