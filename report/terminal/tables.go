package terminal

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"example.com/gclab/report"
	"example.com/gclab/report/words"
)

func overviewText(o report.Overview) string {
	t := newFigureTable(o.Headings)
	_, taken := widths(append([]report.Line{{Cells: o.Headings}}, o.Lines...))
	for _, l := range o.Lines {
		t.AppendRow(cells(wrapAt(max(narrowestName, pageWidth-taken-columnGap), l.Name), l.Cells...))
	}
	return strings.Join(words.Present(o.Title, t.Render(), o.Footnote), "\n")
}

func asText(tables []report.Overview) string {
	var texts []string
	for _, o := range tables {
		texts = append(texts, overviewText(o))
	}
	return strings.Join(texts, "\n\n")
}

func figureTable(g *report.Grid) string {
	sections, footnote := g.Lines()
	names, _ := widths(slices.Concat(sections...))
	var headers []string
	for _, label := range g.Labels {
		headers = append(headers, wrapAt(headingWidth(names, len(g.Labels)), label...))
	}
	return renderGroups(newFigureTable(headers), sections, footnote)
}

// renderGroups rules off each group of lines.
func renderGroups(t table.Writer, groups [][]report.Line, footnote string) string {
	for _, lines := range groups {
		t.AppendSeparator()
		for _, l := range lines {
			t.AppendRow(cells(l.Name, l.Cells...))
		}
	}
	return strings.Join(words.Present(t.Render(), footnote), "\n")
}
