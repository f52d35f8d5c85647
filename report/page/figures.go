package page

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gclab/report"
	"example.com/gclab/report/chart"
	"example.com/gclab/report/words"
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
	column     int
	name, load string
	pen        chart.Pen
	*result.Pool
}

// subjectsOf returns the columns that are drawn, each under the first of these sections that has it.
func subjectsOf(g *report.Grid, sections ...report.Section) []subject {
	var all []subject
	for column, pen := range pensOf(g)[:min(len(g.Labels), mostColumnsDrawn)] {
		if i := slices.IndexFunc(sections, func(s report.Section) bool { return s.Pools[column] != nil }); i >= 0 {
			all = append(all, subject{column, g.Names[column], sections[i].Title(), pen, sections[i].Pools[column]})
		}
	}
	return all
}

// Figures returns every figure of a comparison's page. One for which no run has the data is left out.
func Figures(c *result.Comparison) []Figure {
	var figures []Figure
	if g := report.NewGrid(c.Runs); g != nil {
		for _, topic := range chaptersOf(g) {
			figures = append(figures, topic.Figures...)
		}
	}
	return figures
}

func chaptersOf(g *report.Grid) []chapter {
	leading := subjectsOf(g, g.Sections...)
	chapters := []chapter{
		{"Curves", "A bar is a mean's 95% interval across repeats. Percentiles are of all the repeats' samples together.", curvesOf(g)},
		{"Time lost", "The whole distribution, pooled over repeats. A line ends at its longest sample.", distributions(g, leading)},
		{"Timelines", "The first run of each. In a lane, a pale mark shows that something happened, and a bar how much of that moment it took.", each(leading, timeline)},
		{"Time by phase", "Concurrent phases run beside the mutators, and stalls can overlap, so times of different kinds do not add up.", each(leading, timeByPhase)},
		{"Heap maps", "What lay at each address in the same runs. Paler is emptier or known to be dead, and white is free.", each(leading, heapMap)},
	}
	taken := map[string]int{}
	for _, topic := range chapters {
		for i := range topic.Figures {
			figure := &topic.Figures[i]
			load, _, _ := strings.Cut(figure.Caption, ". ")
			figure.Chart = figure.Chart.WithFooter(words.Present(figure.Title+": "+strings.TrimSuffix(load, "."), g.SharedWork())...)
			name := &figure.Name
			*name = words.FileName(*name)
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

// undrawn says what the figures leave out.
func undrawn(g *report.Grid) []string {
	return words.Present(
		words.Either(len(g.Labels) > mostColumnsDrawn, fmt.Sprintf("The charts show the first %d of %d columns.", mostColumnsDrawn, len(g.Labels)), ""),
		words.Either(len(g.OpenSections()) > mostRatesDrawn, fmt.Sprintf("Latency is drawn for the %d highest rates.", mostRatesDrawn), ""))
}
