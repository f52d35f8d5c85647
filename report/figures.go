package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/gclab/report/chart"
	"example.com/gclab/result"
)

// Limits that keep a page of many runs small and legible. The table has them all.
const (
	mostColumnsDrawn = 16
	mostRatesDrawn   = 6
)

// Figure is a chart with what a reader needs to know of it.
type Figure struct {
	// Name is unique in its report, and fit for a file.
	Name           string
	Title, Caption string
	Chart          chart.Chart
}

// chapter is the figures on one topic.
type chapter struct {
	Title, Introduction string
	Figures             []Figure
}

// subject is one column of the table, under one load.
type subject struct {
	name, load string
	pen        chart.Pen
	*result.Pool
}

// subjects returns the columns that are drawn, each under the first of these sections that has it.
func (g *grid) subjects(sections ...section) []subject {
	var all []subject
	for column, pen := range g.pens()[:min(len(g.labels), mostColumnsDrawn)] {
		if i := slices.IndexFunc(sections, func(s section) bool { return s.pools[column] != nil }); i >= 0 {
			all = append(all, subject{g.names[column], sections[i].title(), pen, sections[i].pools[column]})
		}
	}
	return all
}

// Figures returns every figure of a comparison's page. One for which no run has the data is left out.
func Figures(c *result.Comparison) []Figure {
	var figures []Figure
	if g := newGrid(c.Runs); g != nil {
		for _, topic := range g.chapters() {
			figures = append(figures, topic.Figures...)
		}
	}
	return figures
}

func (g *grid) chapters() []chapter {
	leading := g.subjects(g.sections...)
	chapters := []chapter{
		{"Curves", "A bar is a mean's 95% interval across repeats. Percentiles are of all the repeats' samples together.", g.curves()},
		{"Time lost", "The whole distribution, pooled over repeats. A line ends at its longest sample.", g.distributions(leading)},
		{"Timelines", "The first run of each. In a lane, a pale mark shows that something happened, and a bar how much of that moment it took.", each(leading, timeline)},
		{"Time by phase", "Concurrent phases run beside the mutators, and stalls can overlap, so times of different kinds do not add up.", each(leading, timeByPhase)},
		{"Heap maps", "What lay at each address in the same runs. Paler is emptier or known to be dead, and white is free.", each(leading, heapMap)},
	}
	taken := map[string]int{}
	for _, topic := range chapters {
		for i := range topic.Figures {
			figure := &topic.Figures[i]
			load, _, _ := strings.Cut(figure.Caption, ". ")
			figure.Chart = figure.Chart.WithFooter(present(figure.Title+": "+strings.TrimSuffix(load, "."), phrase(g.common[:traitMachine]...))...)
			name := &figure.Name
			*name = FileName(*name)
			if taken[*name]++; taken[*name] > 1 {
				*name += fmt.Sprint("_", taken[*name])
			}
		}
	}
	return slices.DeleteFunc(chapters, func(c chapter) bool { return len(c.Figures) == 0 })
}

func each(subjects []subject, draw func(subject) []Figure) []Figure {
	var figures []Figure
	for _, s := range subjects {
		figures = append(figures, draw(s)...)
	}
	return figures
}

var unfitForAFile = regexp.MustCompile(`[^a-z0-9]+`)

// FileName reduces a name to small letters, digits and hyphens.
func FileName(name string) string {
	return strings.Trim(fmt.Sprintf("%.80s", unfitForAFile.ReplaceAllString(strings.ToLower(name), "-")), "-")
}

// undrawn says what the figures leave out.
func (g *grid) undrawn() []string {
	return present(
		either(len(g.labels) > mostColumnsDrawn, fmt.Sprintf("The charts show the first %d of %d columns.", mostColumnsDrawn, len(g.labels)), ""),
		either(len(g.openSections()) > mostRatesDrawn, fmt.Sprintf("Latency is drawn for the %d highest rates.", mostRatesDrawn), ""))
}

func (g *grid) openSections() []section {
	return slices.DeleteFunc(slices.Clone(g.sections), func(s section) bool { return s.rate == 0 })
}
