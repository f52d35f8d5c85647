package report

import (
	"slices"
	"strings"

	"example.com/gclab/result"
)

// mostSideBySide is how many columns fit a terminal, and how many rates a screen.
const mostSideBySide = 3

// overview is a table with a line for each thing compared, which stays readable however many there are.
type overview struct {
	Title, Footnote string
	Headings        []string
	Lines           []line
}

func (g *grid) crowded() bool {
	return len(g.labels) > mostSideBySide || len(g.sections) > mostSideBySide
}

func (g *grid) workName() string {
	return phrase(g.common[traitWorkload], g.common[traitSize], either(g.common[traitWorkload] == "", "Logs", ""))
}

func (s section) overviewRows() []row {
	p50, p99, p999, highest := percentiles()
	pauses := func(p *result.Pool) result.Summary { return p.Pauses }
	stalled := row{"Stalled\nper run", func(p *result.Pool) string {
		return either(p.StallsUnknown, absent, timespan(p.Stalls.Total/result.Seconds(len(p.Runs))))
	}}
	if s.rate > 0 {
		latency := func(p *result.Pool) result.Summary { return p.Latency }
		behind := row{"Fell\nbehind", func(p *result.Pool) string { return either(p.Sustained(), absent, "yes") }}
		return slices.Concat(percentileRows("Latency\n", latency, p50, p99, p999, highest), percentileRows("Pause\n", pauses, highest), []row{stalled, behind})
	}
	paused := row{"Time\npaused", func(p *result.Pool) string {
		return either(p.Seconds == 0, absent, percent(p.Pauses.Total, p.Seconds))
	}}
	return slices.Concat([]row{{"\nops/s", throughputCell}, {"95%\nint.", intervalCell}, {"Over-\nhead", s.timeOverheadCell}},
		percentileRows("Pause\n", pauses, p50, highest), []row{paused, stalled})
}

// overviews turns each section on its side, with its main figures only.
func (g *grid) overviews() []overview {
	var all []overview
	for _, s := range g.sections {
		o, measures := overview{Title: s.title()}, s.lines(s.overviewRows())
		var repeats []int
		for _, m := range measures {
			o.Headings = append(o.Headings, m.Name)
		}
		for _, column := range s.columns() {
			l := line{Name: phrase(g.labels[column]...)}
			for _, m := range measures {
				if l.Cells = append(l.Cells, m.Cells[column]); strings.HasPrefix(m.Cells[column], thinMark) {
					o.Footnote = thinNote
				}
			}
			o.Lines, repeats = append(o.Lines, l), append(repeats, len(s.pools[column].Runs))
		}
		fewest, most := slices.Min(repeats), slices.Max(repeats)
		o.Title += ", " + either(fewest < most, count(fewest)+" to ", "") + plural(most, "run") + " of each"
		if len(s.overheads) > 0 {
			o.Footnote = strings.Join(present("Overhead is a lower bound: time over the least that any spent outside pauses.", o.Footnote), "\n")
		}
		all = append(all, o)
	}
	return all
}

func (o overview) String() string {
	t := newFigureTable(o.Headings)
	_, taken := widths(append([]line{{Cells: o.Headings}}, o.Lines...))
	for _, l := range o.Lines {
		t.AppendRow(cells(wrapAt(max(narrowestName, pageWidth-taken-columnGap), l.Name), l.Cells...))
	}
	return strings.Join(present(o.Title, t.Render(), o.Footnote), "\n")
}

func asText(tables []overview) string {
	var texts []string
	for _, o := range tables {
		texts = append(texts, o.String())
	}
	return strings.Join(texts, "\n\n")
}

func (g *grid) overviewText() string { return asText(g.overviews()) }
