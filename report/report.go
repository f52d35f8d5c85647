// Package report writes results: for the terminal, as a page with charts, and for other tools.
//
// Invariants:
//   - Only repeats of one run are pooled. Any other difference, of a setting,
//     the build or the machine, makes a column of its own and is named in its heading.
//   - A percentile with too few samples behind it is marked.
//   - No sentence praises a collector's pauses without telling of its stalls.
//   - Text from a file is printed as text, never as terminal control, markup or a formula.
package report

import (
	"example.com/gclab/result"
)

const nothingMeasured = "Interrupted before anything was measured.\n"

// Comparison returns one table, the pause distributions and a conclusion.
func Comparison(c *result.Comparison) string {
	g := newGrid(c.Runs)
	if g == nil {
		return either(c.Partial, nothingMeasured, paragraphs("No run completed.", wrap(failures(c)...)))
	}
	var parts []string
	if !g.crowded() {
		parts = []string{g.heading(), g.table(), g.histograms(), g.achieved(), wrap(append(g.conclusion(), g.onLimit(c.LatencyLimit))...)}
	} else {
		for _, w := range g.works() {
			parts = append(parts, w.heading(), w.overviewText(), w.achieved(), wrap(append(w.conclusion(), w.onLimit(c.LatencyLimit))...))
		}
	}
	return paragraphs(append(parts, wrap(g.notes(c)...), wrap(checksums(c)))...)
}

// Run returns one run's table, pause distribution, phases and counters.
func Run(r *result.Result) string {
	c := r.Alone()
	g := newGrid(c.Runs)
	if g == nil {
		return nothingMeasured
	}
	return paragraphs(g.heading(), g.table(), g.histograms(), g.achieved(), slowest(r), phases(r), counters(r.Counters),
		wrap(straggler(r.Events)), wrap(g.notes(c)...), checksums(c))
}
