// Package terminal lays reports out as plain text, 80 columns wide.
package terminal

import (
	"strings"

	"example.com/gclab/report"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

const nothingMeasured = "Interrupted before anything was measured.\n"

// Comparison returns one table, the pause distributions and a conclusion.
func Comparison(c *result.Comparison) string {
	g := report.NewGrid(c.Runs)
	if g == nil {
		return words.Either(c.Partial, nothingMeasured, paragraphs("No run completed.", wrap(report.Failures(c)...)))
	}
	var parts []string
	for _, part := range g.Parts() {
		parts = append(parts, wrap(part.Heading()...))
		if g.Crowded() {
			parts = append(parts, asText(part.Overviews()))
		} else {
			parts = append(parts, figureTable(part), histograms(part))
		}
		parts = append(parts, asText(part.Achievements()), wrap(part.Findings(c.LatencyLimit)...))
	}
	return paragraphs(append(parts, wrap(g.Notes(c)...), wrap(report.Checksums(c)))...)
}

// Run returns one run's table, pause distribution, phases and counters.
func Run(r *result.Result) string {
	c := r.Alone()
	g := report.NewGrid(c.Runs)
	if g == nil {
		return nothingMeasured
	}
	return paragraphs(wrap(g.Heading()...), figureTable(g), histograms(g), asText(g.Achievements()), slowest(r), phases(r), counters(r.Counters),
		wrap(report.Straggler(r.Events)), wrap(g.Notes(c)...), report.Checksums(c))
}

// MinHeaps returns a line for each collector's smallest heap on one workload.
func MinHeaps(found []result.MinHeap) string {
	o := report.MinHeapOverview(found)
	o.Title, o.Footnote = wrap(o.Title), wrap(strings.Split(o.Footnote, "\n")...)
	return paragraphs(overviewText(o))
}
