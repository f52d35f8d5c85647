package report

import (
	"slices"
	"strings"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// mostSideBySide is how many columns fit a terminal, and how many rates a screen.
const mostSideBySide = 3

// Overview is a table with a line for each thing compared, which stays readable however many there are.
type Overview struct {
	Title, Footnote string
	Headings        []string
	Lines           []Line
}

// Crowded reports whether there are too many columns or rates to set side by side.
func (g *Grid) Crowded() bool {
	return len(g.Labels) > mostSideBySide || len(g.Sections) > mostSideBySide
}

// Parts returns the grids that a report concludes on: this one, or if it is crowded, one for each work.
func (g *Grid) Parts() []*Grid {
	if g.Crowded() {
		return g.Works()
	}
	return []*Grid{g}
}

// WorkName names the work of a grid that has only one.
func (g *Grid) WorkName() string {
	return words.Phrase(g.common[traitWorkload], g.common[traitSize], words.Either(g.common[traitWorkload] == "", "Logs", ""))
}

func (s Section) overviewRows() []row {
	p50, p99, p999, highest := percentiles()
	pauses := func(p *result.Pool) result.Summary { return p.Pauses }
	stalled := row{"Stalled\nper run", func(p *result.Pool) string {
		return words.Either(p.StallsUnknown, words.Absent, words.Timespan(p.Stalls.Total/result.Seconds(len(p.Runs))))
	}}
	if s.Rate > 0 {
		latency := func(p *result.Pool) result.Summary { return p.Latency }
		behind := row{"Fell\nbehind", func(p *result.Pool) string { return words.Either(p.Sustained(), words.Absent, "yes") }}
		return slices.Concat(percentileRows("Latency\n", latency, p50, p99, p999, highest), percentileRows("Pause\n", pauses, highest), []row{stalled, behind})
	}
	paused := row{"Time\npaused", func(p *result.Pool) string {
		return words.Either(p.Seconds == 0, words.Absent, words.Percent(p.Pauses.Total, p.Seconds))
	}}
	return slices.Concat([]row{{"\nops/s", throughputCell}, {"95%\nint.", intervalCell}, {"Over-\nhead", s.timeOverheadCell}},
		percentileRows("Pause\n", pauses, p50, highest), []row{paused, stalled})
}

// Overviews turns each section on its side, with its main figures only.
func (g *Grid) Overviews() []Overview {
	var all []Overview
	for _, s := range g.Sections {
		o, measures := Overview{Title: s.Title()}, s.lines(s.overviewRows())
		var repeats []int
		for _, m := range measures {
			o.Headings = append(o.Headings, m.Name)
		}
		for _, column := range s.Columns() {
			l := Line{Name: words.Phrase(g.Labels[column]...)}
			for _, m := range measures {
				if l.Cells = append(l.Cells, m.Cells[column]); strings.HasPrefix(m.Cells[column], thinMark) {
					o.Footnote = thinNote
				}
			}
			o.Lines, repeats = append(o.Lines, l), append(repeats, len(s.Pools[column].Runs))
		}
		fewest, most := slices.Min(repeats), slices.Max(repeats)
		o.Title += ", " + words.Either(fewest < most, words.Count(fewest)+" to ", "") + words.Plural(most, "run") + " of each"
		if len(s.overheads) > 0 {
			o.Footnote = strings.Join(words.Present("Overhead is a lower bound: time over the least that any spent outside pauses.", o.Footnote), "\n")
		}
		all = append(all, o)
	}
	return all
}
