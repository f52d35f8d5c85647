package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gclab/result"
)

const (
	thinMark = "*"
	thinNote = thinMark + " Too few samples: p50 needs 10, p99 needs 100 and p99.9 needs 1,000."
)

// percentile is one that reports show, with the samples that it needs.
type percentile struct {
	name  string
	needs int64
	of    func(result.Summary) result.Seconds
}

func percentiles() (p50, p99, p999, highest percentile) {
	return percentile{"p50", 10, func(s result.Summary) result.Seconds { return s.P50 }},
		percentile{"p99", 100, func(s result.Summary) result.Seconds { return s.P99 }},
		percentile{"p99.9", 1000, func(s result.Summary) result.Seconds { return s.P999 }},
		percentile{"max", 1, func(s result.Summary) result.Seconds { return s.Max }}
}

func (p percentile) cell(s result.Summary) string {
	if s.Count == 0 {
		return absent
	}
	return either(s.Count < p.needs, thinMark, "") + timespan(p.of(s))
}

// row is one line of the table. A row that is absent in every column is left out.
type row struct {
	name string
	cell func(*result.Pool) string
}

// line is a row with its cells filled in.
type line struct {
	Name  string
	Cells []string
}

// lines returns the table, section by section, and its footnote.
func (g *grid) lines() (sections [][]line, footnote string) {
	for i, s := range g.sections {
		sections = append(sections, s.lines(s.rows(g.leads(i))))
		for _, l := range sections[i] {
			if slices.ContainsFunc(l.Cells, func(cell string) bool { return strings.HasPrefix(cell, thinMark) }) {
				footnote = thinNote
			}
		}
	}
	return sections, footnote
}

func (g *grid) table() string {
	sections, footnote := g.lines()
	names, _ := widths(slices.Concat(sections...))
	var headers []string
	for _, label := range g.labels {
		headers = append(headers, wrapAt(headingWidth(names, len(g.labels)), label...))
	}
	t := newFigureTable(headers)
	for _, lines := range sections {
		t.AppendSeparator()
		for _, l := range lines {
			t.AppendRow(cells(l.Name, l.Cells...))
		}
	}
	return strings.Join(present(t.Render(), footnote), "\n")
}

// leads reports whether a section is the first for some column, and so shows its pauses in full.
func (g *grid) leads(i int) bool {
	return slices.ContainsFunc(g.sections[i].columns(), func(column int) bool {
		return !slices.ContainsFunc(g.sections[:i], func(s section) bool { return s.pools[column] != nil })
	})
}

func (s section) lines(rows []row) []line {
	var lines []line
	for _, r := range rows {
		l := line{r.name, slices.Repeat([]string{absent}, len(s.pools))}
		for _, column := range s.columns() {
			l.Cells[column] = r.cell(s.pools[column])
		}
		if slices.ContainsFunc(l.Cells, func(cell string) bool { return cell != absent }) {
			lines = append(lines, l)
		}
	}
	return lines
}

func (s section) rows(full bool) []row {
	p50, p99, p999, highest := percentiles()
	pauses := func(p *result.Pool) result.Summary { return p.Pauses }
	stalls := func(p *result.Pool) result.Summary { return p.Stalls }
	waits := func(p *result.Pool) result.Summary { return p.SafepointWaits }
	latency := func(p *result.Pool) result.Summary { return p.Latency }
	rows := []row{{s.title(), runsCell}, {"  Throughput, ops/s", throughputCell}}
	if s.rate == 0 {
		rows = append(rows, row{"    95% interval", intervalCell},
			row{"    over the first column's", s.ratioCell},

			row{"  Lower-bound overhead", s.timeOverheadCell}, row{"    in CPU time", s.cpuOverheadCell})
	} else {
		rows = append(rows, percentileRows("  Latency ", latency, p50, p99, p999, highest)...)
		rows = append(rows, s.tailRows()...)
	}
	if full {
		rows = append(rows, row{"  Pauses", func(p *result.Pool) string { return count(p.Pauses.Count) }})
		rows = append(rows, percentileRows("    ", pauses, p50, p99, highest)...)
		rows = append(rows, row{"    total", func(p *result.Pool) string { return shareCell(p.Pauses.Total, p) }})
		rows = append(rows, percentileRows("    time to safepoint, ", waits, highest)...)
	} else {
		rows = append(rows, percentileRows("  Pause ", pauses, highest)...)
	}
	rows = append(rows, row{"  Stalls", stallCountCell})
	rows = append(rows, percentileRows("    ", stalls, highest)...)
	rows = append(rows, row{"    total", func(p *result.Pool) string {
		return either(p.Stalls.Count == 0, absent, timespan(p.Stalls.Total))
	}})
	if full {
		rows = append(rows, row{"  Collector CPU", cpuCell}, row{"  Peak heap", func(p *result.Pool) string {
			return either(p.PeakHeap == 0, absent, p.PeakHeap.String())
		}}, row{"  Paused by Go's collector", goCollectorCell})
	}
	return rows
}

func percentileRows(prefix string, summary func(*result.Pool) result.Summary, shown ...percentile) []row {
	var rows []row
	for _, at := range shown {
		rows = append(rows, row{prefix + at.name, func(p *result.Pool) string { return at.cell(summary(p)) }})
	}
	return rows
}

func runsCell(p *result.Pool) string {
	return plural(len(p.Runs), either(p.Runs[0].Partial, "partial run", "run")) + either(p.Seconds == 0, "", ", "+timespan(p.Seconds))
}

func throughputCell(p *result.Pool) string {
	if p.Operations == 0 {
		return absent
	}
	return figure(meanThroughput(p)) + either(p.Sustained(), "", " (fell behind)")
}

func stallCountCell(p *result.Pool) string {
	return either(p.StallsUnknown, absent, count(p.Stalls.Count))
}

func goCollectorCell(p *result.Pool) string {
	if p.GoCollector == nil {
		return absent
	}
	return timespan(p.GoCollector.Paused)
}

func shareCell(part result.Seconds, p *result.Pool) string {
	if part == 0 || p.Seconds == 0 {
		return timespan(part)
	}
	return fmt.Sprintf("%s (%s)", timespan(part), percent(part, p.Seconds))
}

func cpuCell(p *result.Pool) string {
	if p.CollectorCPU == nil {
		return absent
	}
	return shareCell(*p.CollectorCPU, p)
}
