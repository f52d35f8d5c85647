package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/gclab/report/export"
	"example.com/gclab/report/page"
	"example.com/gclab/report/terminal"
	"example.com/gclab/result"
)

// exports are all the places to which runs can be written.
type exports struct {
	output
	documents []document
	charts    destination
	streams   []streamFlag
	// others are the files of one command alone, which writes them itself.
	others []destination
}

// document is a file that is made from finished runs.
type document struct {
	destination
	render func(*result.Comparison) ([]byte, error)
}

// streamFlag is a file that is written as runs go.
type streamFlag struct {
	destination
	format func(io.Writer) export.Stream
}

// addResultFlags is addExportFlags for a command that makes no runs to report on.
func addResultFlags(flags *pflag.FlagSet) *exports {
	return &exports{output: addOutputFlags(flags), charts: destination{optional: &optional[string]{}}}
}

func addExportFlags(flags *pflag.FlagSet) *exports {
	return &exports{
		output: addOutputFlags(flags),
		documents: []document{
			{addDestination(flags, "html", "save a page with charts, which needs no network"), page.HTML},
			{addDestination(flags, "csv", "save a row for each run"), export.CSV},
			{addDestination(flags, "benchstat", "save the runs in Go's benchmark format"), export.Benchmarks},
		},
		charts: destination{"charts", add(flags, "charts", textValue("DIR", "a folder's name"), "save each of the page's charts as SVG and PDF")},
		streams: []streamFlag{
			{addDestination(flags, "gc-log", "write a log like HotSpot's -Xlog:gc*; "+runPlaceholder+" in the name gives each run a file"), export.NewGCLog},
			{addDestination(flags, "trace", "write a trace for Perfetto"), export.NewTrace},
			{addDestination(flags, "hdr-log", "write an HdrHistogram log of latencies, pauses and stalls"), export.NewHDRLog},
		},
	}
}

// destinations returns every flag that names a place, given or not.
func (e *exports) destinations() []destination {
	all := append([]destination{e.file, e.charts}, e.others...)
	for _, d := range e.documents {
		all = append(all, d.destination)
	}
	for _, s := range e.streams {
		all = append(all, s.destination)
	}
	return all
}

func (e *exports) given() []destination {
	return slices.DeleteFunc(e.destinations(), func(d destination) bool { return !d.given })
}

// check reports the first export that could not be written, or would overwrite another or an input.
func (e *exports) check(f footprint) error {
	if err := e.checkOverlap(f); err != nil {
		return err
	}
	for _, d := range e.given() {
		if d.value != standardOutput {
			outliveReaders()
		} else if e.json.value {
			return fmt.Errorf("--json and --%s would both write to standard output", d.flag)
		}
	}
	err := cmp.Or(e.output.check(), e.checkCharts())
	for _, d := range e.documents {
		if d.given && d.value != standardOutput {
			err = cmp.Or(err, probe(d.value))
		}
	}
	for _, s := range e.streams {
		if s.given && s.value != standardOutput {
			err = cmp.Or(err, probeStream(s.value))
		}
	}
	return err
}

func (e *exports) checkCharts() error {
	folder := e.charts.value
	switch existing, err := os.Stat(folder); {
	case !e.charts.given:
		return nil
	case folder == standardOutput || err == nil && !existing.IsDir():
		return cannotWrite(folder, errors.New("it is not a folder"))
	case errors.Is(err, fs.ErrNotExist):
		return probe(strings.TrimRight(folder, "/"))
	}
	return probe(filepath.Join(folder, "histograms.svg"))
}

// forReport returns where the report goes: nowhere, if an export has standard output.
func (e *exports) forReport(stdout io.Writer) io.Writer {
	if slices.ContainsFunc(e.given(), func(d destination) bool { return d.value == standardOutput }) {
		return io.Discard
	}
	return stdout
}

// deliverComparison prints and saves a comparison, and makes its documents.
func (e *exports) deliverComparison(stdout io.Writer, c *result.Comparison) error {
	return deliverAll(e, stdout, c, c, terminal.Comparison)
}

// deliverAll prints and saves a result, and makes the documents of its runs. An interrupt
// that came before anything was measured leaves every file as it was.
func deliverAll[T any](e *exports, stdout io.Writer, measured T, runs *result.Comparison, render func(T) string) error {
	if runs.Partial && len(runs.Failures) == 0 && !slices.ContainsFunc(runs.Runs, (*result.Result).Measured) {
		return deliver(e.withoutFile(), e.forReport(stdout), measured, render)
	}
	return errors.Join(deliver(e.output, e.forReport(stdout), measured, render), e.publish(stdout, runs))
}

// publish writes the documents and charts. One that fails does not stop the others.
func (e *exports) publish(stdout io.Writer, c *result.Comparison) (err error) {
	for _, d := range e.documents {
		if d.given {
			err = errors.Join(err, d.write(stdout, c))
		}
	}
	if e.charts.given {
		err = errors.Join(err, saveCharts(e.charts.value, page.Figures(c)))
	}
	return err
}

func (d document) write(stdout io.Writer, c *result.Comparison) error {
	content, err := d.render(c)
	switch {
	case err != nil:
		return cannotWrite(d.value, err)
	case d.value == standardOutput:
		_, err = stdout.Write(content)
		return err
	}
	return save(d.value, content)
}

func saveCharts(folder string, figures []page.Figure) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return cannotWrite(folder, err)
	}
	for _, figure := range figures {
		path := filepath.Join(folder, figure.Name)
		pdf, err := figure.Chart.PDF()
		if err != nil {
			return cannotWrite(path+".pdf", err)
		}
		if err := cmp.Or(save(path+".svg", []byte(figure.Chart.SVG())), save(path+".pdf", pdf)); err != nil {
			return err
		}
	}
	return nil
}
