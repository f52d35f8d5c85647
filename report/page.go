package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the page's template, style and script
	"encoding/base64"
	"html/template"
	"slices"
	"strings"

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

// page is what the template shows. The template escapes every string in it.
type page struct {
	Title, Status            string
	Setting, Findings, Notes []string
	Columns                  []pageColumn
	Tables                   []pageTable
	// Overviews stand in for Tables, which are then folded away, if there are many columns or rates.
	Overviews, Achieved []overview
	Settings            []line
	Footnote            string
	Chapters            []chapter

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type pageColumn struct {
	Name, Colour string
	// Short has only the traits that tell it from the other columns.
	Short           string
	Traits, Options []string
}

type pageTable struct {
	Columns  []pageColumn
	Sections [][]line
}

// split cuts the results into tables of even widths that fit the page.
func split(columns []pageColumn, sections [][]line) (tables []pageTable) {
	const widest = 6
	parts := (len(columns) + widest - 1) / widest
	for part := range parts {
		from, to := part*len(columns)/parts, (part+1)*len(columns)/parts
		t := pageTable{Columns: columns[from:to], Sections: make([][]line, len(sections))}
		for i, lines := range sections {
			for _, l := range lines {
				t.Sections[i] = append(t.Sections[i], line{l.Name, l.Cells[from:to]})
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
	p := page{
		Title: "Nothing has been measured yet", Status: Plain(status),
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	if g := newGrid(c.Runs); g != nil {
		p.fill(g)
		p.conclude(g, c.LatencyLimit)
		p.Notes = present(slices.Concat(g.notes(c), g.undrawn(), []string{checksums(c)})...)
	}
	for _, failure := range c.Failures {
		if !failure.Expected || len(c.Runs) == 0 {
			p.Notes = append(p.Notes, Plain(failure.Error()))
		}
	}
	layout, err := template.New("page").Funcs(template.FuncMap{
		"svg":   func(f Figure) template.HTML { return template.HTML(f.Chart.SVG()) }, // a chart escapes its own text
		"depth": func(name string) int { return (len(name) - len(strings.TrimLeft(name, " "))) / 2 },
		"slug":  FileName,
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, p)
	return out.Bytes(), err
}

func (p *page) fill(g *grid) {
	var collectors []string
	first := g.firstPools()
	for column, pen := range g.pens() {
		label := g.labels[column]
		p.Columns = append(p.Columns, pageColumn{label[0], CSS(pen.Colour), g.names[column], present(label[1:]...), optionsInForce(first.pools[column].Runs[0])})
		if !slices.Contains(collectors, label[0]) {
			collectors = append(collectors, label[0])
		}
	}
	const mostNamed = 4
	p.Title = either(len(collectors) > mostNamed, plural(len(collectors), "collector"), list(collectors))
	if workload := g.common[traitWorkload]; workload != "" {
		p.Title += " on " + workload
	}
	p.Setting = g.setting()
	sections, footnote := g.lines()
	p.Tables, p.Footnote = split(p.Columns, sections), footnote
	p.Settings, p.Chapters = g.settings(first), g.chapters()
}

func (p *page) conclude(g *grid, limit result.LatencyLimit) {
	works := []*grid{g}
	if g.crowded() {
		works = g.works()
	}
	for _, w := range works {
		prefix := either(len(works) > 1, w.workName()+": ", "")
		for _, sentence := range present(append(w.conclusion(), w.onLimit(limit))...) {
			p.Findings = append(p.Findings, prefix+timeAndUnit.ReplaceAllString(sentence, "${1}\u00a0$2"))
		}
		if g.crowded() {
			for _, o := range w.overviews() {
				o.Title = prefix + o.Title
				p.Overviews = append(p.Overviews, o)
			}
		}
	}
	p.Achieved = g.achievements()
}
