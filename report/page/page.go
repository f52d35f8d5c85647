// Package page draws a report as one HTML page, and each of its figures by itself.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the page's template, style and script
	"encoding/base64"
	"html/template"
	"slices"
	"strings"

	"example.com/gclab/report"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// contents is what the template shows. The template escapes every string in it.
type contents struct {
	Title, Status            string
	Setting, Findings, Notes []string
	Columns                  []columnHead
	Tables                   []resultTable
	// Overviews stand in for Tables, which are then folded away, if there are many columns or rates.
	Overviews, Achieved []report.Overview
	Settings            []report.Line
	Footnote            string
	Chapters            []chapter

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type columnHead struct {
	Name, Colour string
	// Short has only the traits that tell it from the other columns.
	Short           string
	Traits, Options []string
}

type resultTable struct {
	Columns  []columnHead
	Sections [][]report.Line
}

// split cuts the results into tables of even widths that fit the page.
func split(columns []columnHead, sections [][]report.Line) (tables []resultTable) {
	const widest = 6
	parts := (len(columns) + widest - 1) / widest
	for part := range parts {
		from, to := part*len(columns)/parts, (part+1)*len(columns)/parts
		t := resultTable{Columns: columns[from:to], Sections: make([][]report.Line, len(sections))}
		for i, lines := range sections {
			for _, l := range lines {
				t.Sections[i] = append(t.Sections[i], report.Line{Name: l.Name, Cells: l.Cells[from:to]})
			}
		}
		tables = append(tables, t)
	}
	return tables
}

// HTML returns one page that needs no other file and no network.
func HTML(c *result.Comparison) ([]byte, error) { return LiveHTML(c, "") }

// LiveHTML is HTML for a comparison that is still going on, headed by a line that says how far it has come.
func LiveHTML(c *result.Comparison, status string) ([]byte, error) {
	hash := sha256.Sum256([]byte(pageScript))
	p := contents{
		Title: "Nothing has been measured yet", Status: words.Plain(status),
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	if g := report.NewGrid(c.Runs); g != nil {
		p.fill(g)
		p.conclude(g, c.LatencyLimit)
		p.Notes = words.Present(slices.Concat(g.Notes(c), undrawn(g), []string{report.Checksums(c)})...)
	}
	for _, failure := range c.Failures {
		if !failure.Expected || len(c.Runs) == 0 {
			p.Notes = append(p.Notes, words.Plain(failure.Error()))
		}
	}
	layout, err := template.New("page").Funcs(template.FuncMap{
		"svg":   func(f Figure) template.HTML { return template.HTML(f.Chart.SVG()) }, // a chart escapes its own text
		"depth": func(name string) int { return (len(name) - len(strings.TrimLeft(name, " "))) / 2 },
		"slug":  words.FileName,
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, p)
	return out.Bytes(), err
}

func (p *contents) fill(g *report.Grid) {
	var collectors []string
	options := g.OptionsInForce()
	for column, pen := range pensOf(g) {
		label := g.Labels[column]
		p.Columns = append(p.Columns, columnHead{label[0], CSS(pen.Colour), g.Names[column], words.Present(label[1:]...), options[column]})
		if !slices.Contains(collectors, label[0]) {
			collectors = append(collectors, label[0])
		}
	}
	const mostNamed = 4
	p.Title = words.Either(len(collectors) > mostNamed, words.Plural(len(collectors), "collector"), words.Enumerate(collectors))
	if workload := g.Workload(); workload != "" {
		p.Title += " on " + workload
	}
	p.Setting = g.Heading()
	sections, footnote := g.Lines()
	p.Tables, p.Footnote = split(p.Columns, sections), footnote
	p.Settings, p.Chapters = g.SettingLines(), chaptersOf(g)
}

func (p *contents) conclude(g *report.Grid, limit result.LatencyLimit) {
	works := g.Parts()
	for _, w := range works {
		prefix := words.Either(len(works) > 1, w.WorkName()+": ", "")
		for _, sentence := range w.Findings(limit) {
			p.Findings = append(p.Findings, prefix+words.TieUnits(sentence, "\u00a0"))
		}
		if g.Crowded() {
			for _, o := range w.Overviews() {
				o.Title = prefix + o.Title
				p.Overviews = append(p.Overviews, o)
			}
		}
	}
	p.Achieved = g.Achievements()
}
