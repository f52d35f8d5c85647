package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gclab/report/words"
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
		return words.Absent
	}
	return words.Either(s.Count < p.needs, thinMark, "") + words.Timespan(p.of(s))
}

// row is one line of the table. A row that is absent in every column is left out.
type row struct {
	name string
	cell func(*result.Pool) string
}

// Line is a row with its cells filled in.
type Line struct {
	Name  string
	Cells []string
}

// Lines returns the table, section by section, and its footnote.
func (g *Grid) Lines() (sections [][]Line, footnote string) {
	for i, s := range g.Sections {
		sections = append(sections, s.lines(s.rows(g.leads(i))))
		for _, l := range sections[i] {
			if slices.ContainsFunc(l.Cells, func(cell string) bool { return strings.HasPrefix(cell, thinMark) }) {
				footnote = thinNote
			}
		}
	}
	return sections, footnote
}

// leads reports whether a section is the first for some column, and so shows its pauses in full.
func (g *Grid) leads(i int) bool {
	return slices.ContainsFunc(g.Sections[i].Columns(), func(column int) bool {
		return !slices.ContainsFunc(g.Sections[:i], func(s Section) bool { return s.Pools[column] != nil })
	})
}

func (s Section) lines(rows []row) []Line {
	var lines []Line
	for _, r := range rows {
		l := Line{r.name, slices.Repeat([]string{words.Absent}, len(s.Pools))}
		for _, column := range s.Columns() {
			l.Cells[column] = r.cell(s.Pools[column])
		}
		if slices.ContainsFunc(l.Cells, func(cell string) bool { return cell != words.Absent }) {
			lines = append(lines, l)
		}
	}
	return lines
}

func (s Section) rows(full bool) []row {
	p50, p99, p999, highest := percentiles()
	pauses := func(p *result.Pool) result.Summary { return p.Pauses }
	stalls := func(p *result.Pool) result.Summary { return p.Stalls }
	waits := func(p *result.Pool) result.Summary { return p.SafepointWaits }
	latency := func(p *result.Pool) result.Summary { return p.Latency }
	rows := []row{{s.Title(), RunsAndTime}, {"  Throughput, ops/s", throughputCell}}
	if s.Rate == 0 {
		rows = append(rows, row{"    95% interval", intervalCell},
			row{"    over the first column's", s.ratioCell},

			row{"  Lower-bound overhead", s.timeOverheadCell}, row{"    in CPU time", s.cpuOverheadCell})
	} else {
		rows = append(rows, percentileRows("  Latency ", latency, p50, p99, p999, highest)...)
		rows = append(rows, s.tailRows()...)
	}
	if full {
		rows = append(rows, row{"  Pauses", func(p *result.Pool) string { return words.Count(p.Pauses.Count) }})
		rows = append(rows, percentileRows("    ", pauses, p50, p99, highest)...)
		rows = append(rows, row{"    total", func(p *result.Pool) string { return shareCell(p.Pauses.Total, p) }})
		rows = append(rows, percentileRows("    time to safepoint, ", waits, highest)...)
	} else {
		rows = append(rows, percentileRows("  Pause ", pauses, highest)...)
	}
	rows = append(rows, row{"  Stalls", stallCountCell})
	rows = append(rows, percentileRows("    ", stalls, highest)...)
	rows = append(rows, row{"    total", func(p *result.Pool) string {
		return words.Either(p.Stalls.Count == 0, words.Absent, words.Timespan(p.Stalls.Total))
	}})
	if full {
		rows = append(rows, row{"  Collector CPU", cpuCell}, row{"  Peak heap", func(p *result.Pool) string {
			return words.Either(p.PeakHeap == 0, words.Absent, p.PeakHeap.String())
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

// RunsAndTime counts a pool's runs and their time.
func RunsAndTime(p *result.Pool) string {
	return words.Plural(len(p.Runs), words.Either(p.Runs[0].Partial, "partial run", "run")) + words.Either(p.Seconds == 0, "", ", "+words.Timespan(p.Seconds))
}

func throughputCell(p *result.Pool) string {
	if p.Operations == 0 {
		return words.Absent
	}
	return words.Number(meanThroughput(p)) + words.Either(p.Sustained(), "", " (fell behind)")
}

func stallCountCell(p *result.Pool) string {
	return words.Either(p.StallsUnknown, words.Absent, words.Count(p.Stalls.Count))
}

func goCollectorCell(p *result.Pool) string {
	if p.GoCollector == nil {
		return words.Absent
	}
	return words.Timespan(p.GoCollector.Paused)
}

func shareCell(part result.Seconds, p *result.Pool) string {
	if part == 0 || p.Seconds == 0 {
		return words.Timespan(part)
	}
	return fmt.Sprintf("%s (%s)", words.Timespan(part), words.Percent(part, p.Seconds))
}

func cpuCell(p *result.Pool) string {
	if p.CollectorCPU == nil {
		return words.Absent
	}
	return shareCell(*p.CollectorCPU, p)
}
