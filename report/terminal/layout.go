package terminal

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"example.com/gclab/report"
	"example.com/gclab/report/words"
)

// Widths in a terminal.
const (
	// pageWidth is where prose is wrapped, and headings too.
	pageWidth = 80
	columnGap = 2
	// A heading or a line's name would rather overrun the page than be wrapped to less.
	narrowestHeading = 14
	narrowestName    = 24
)

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n"
}

func wrap(sentences ...string) string { return wrapAt(pageWidth, sentences...) }

// wrapAt begins each sentence on a new line, and keeps a time with its unit.
func wrapAt(width int, sentences ...string) string {
	const tie = "\ue000" // of private use, so Plain lets none through
	var lines []string
	for _, sentence := range sentences {
		for line := range strings.Lines(text.WrapSoft(words.TieUnits(sentence, tie), width)) {
			lines = append(lines, strings.ReplaceAll(strings.TrimRight(line, " \n"), tie, " "))
		}
	}
	return strings.Join(lines, "\n")
}

func cells(first string, rest ...string) table.Row {
	row := table.Row{first}
	for _, cell := range rest {
		row = append(row, cell)
	}
	return row
}

// newTable returns a table ruled across only, with the given columns, counted from 1, set to the right.
func newTable(header table.Row, right ...int) table.Writer {
	style := table.StyleLight
	style.Format.Header = text.FormatDefault
	style.Options.DrawBorder, style.Options.SeparateColumns = false, false
	style.Box.PaddingLeft, style.Box.PaddingRight = "", strings.Repeat(" ", columnGap)
	t := table.NewWriter()
	t.SetStyle(style)
	t.SuppressTrailingSpaces()
	t.AppendHeader(header)
	var configs []table.ColumnConfig
	for _, number := range right {
		configs = append(configs, table.ColumnConfig{Number: number, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	t.SetColumnConfigs(configs)
	return t
}

// newFigureTable returns a table with a column of names, and then one of figures under each heading.
func newFigureTable(headings []string) table.Writer {
	var right []int
	for i := range headings {
		right = append(right, i+2)
	}
	return newTable(cells("", headings...), right...)
}

// headingWidth shares out among some columns what is left of the page.
func headingWidth(taken, columns int) int {
	return max(narrowestHeading, (pageWidth-taken)/columns-columnGap)
}

// widths returns the room that the lines' names take in a terminal, and all their cells.
func widths(lines []report.Line) (names, cells int) {
	columns := make([]int, len(lines[0].Cells))
	for _, l := range lines {
		names = max(names, text.LongestLineLen(l.Name)+columnGap)
		for i, cell := range l.Cells {
			columns[i] = max(columns[i], text.LongestLineLen(cell)+columnGap)
		}
	}
	for _, width := range columns {
		cells += width
	}
	return names, cells
}
