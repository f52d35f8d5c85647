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
	"fmt"
	"slices"

	"example.com/gclab/experiment"
)

const nothingMeasured = "Interrupted before anything was measured.\n"

// Comparison returns one table, the pause distributions and a conclusion.
func Comparison(c *experiment.Comparison) string {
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
func Run(r *experiment.Result) string {
	c := r.Alone()
	g := newGrid(c.Runs)
	if g == nil {
		return nothingMeasured
	}
	return paragraphs(g.heading(), g.table(), g.histograms(), g.achieved(), phases(r), counters(r.Counters),
		wrap(straggler(r.Events)), wrap(g.notes(c)...), checksums(c))
}

func checksums(c *experiment.Comparison) string {
	var sums []string
	for _, r := range c.Runs {
		if r.Checksum != "" {
			sums = append(sums, Plain(r.Checksum))
		}
	}
	checked, err := c.Checksums()
	switch {
	case len(sums) == 0:
		return ""
	case len(sums) == 1:
		return "Checksum " + sums[0]
	case err != nil:
		return "The checksums DISAGREE: a collector corrupted the heap, so trust none of these figures."
	case checked == 0:
		return "No checksum could be checked, since no two runs did the same operations."
	case len(slices.Compact(slices.Clone(sums))) == 1:
		return fmt.Sprintf("All %d runs gave the checksum %s.", len(sums), sums[0])
	}
	return fmt.Sprintf("Checksums agree wherever runs did the same operations (%d of %d runs).", checked, len(sums))
}
