package export

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/perf/benchfmt"

	"example.com/gclab/heap"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// Benchmarks returns a line for each whole run in Go's benchmark format, which benchstat reads.
// Its name has the collector, the rate, and each setting in which the runs differ.
func Benchmarks(c *result.Comparison) ([]byte, error) {
	runs := slices.DeleteFunc(slices.Clone(c.Runs), func(r *result.Result) bool { return r.Partial })
	named := map[string]bool{"collector": true, "rate": true}
	for _, r := range runs {
		first := parameters(runs[0])
		for i, p := range parameters(r) {
			named[p.name] = named[p.name] || p != first[i]
		}
	}
	// A width that follows from the collector would keep benchstat from setting collectors side by side.
	named[referenceBytes] = someCollectorHasTwoWidths(runs)
	var out bytes.Buffer
	writer := benchfmt.NewWriter(&out)
	for _, r := range runs {
		measured := &benchfmt.Result{Name: benchfmt.Name(benchmarkName(r, named)), Iters: int(max(r.Operations, 1))}
		for _, p := range []parameter{{"goos", r.Machine.OS}, {"goarch", r.Machine.Arch}, {"cpu", r.Machine.CPU}} {
			if p.value != "" {
				measured.Config = append(measured.Config, benchfmt.Config{Key: p.name, Value: []byte(words.Plain(p.value)), File: true})
			}
		}
		for _, m := range measures(r) {
			if m.measured && m.unit != "" {
				measured.Values = append(measured.Values, benchfmt.Value{Value: m.value, Unit: m.unit})
			}
		}
		if err := writer.Write(measured); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

func someCollectorHasTwoWidths(runs []*result.Result) bool {
	widths := map[string]heap.Size{}
	for _, r := range runs {
		if width, seen := widths[r.Collector]; seen && width != r.ReferenceSize() {
			return true
		}
		widths[r.Collector] = r.ReferenceSize()
	}
	return false
}

func benchmarkName(r *result.Result, named map[string]bool) string {
	word := func(s string) string {
		return strings.Map(func(c rune) rune {
			if c == '/' || unicode.IsSpace(c) {
				return '_'
			}
			return c
		}, words.Plain(s))
	}
	parts := []string{"GC", "workload=" + word(r.Workload)}
	for _, p := range parameters(r) {
		if p.value != "" && named[p.name] {
			parts = append(parts, p.name+"="+word(p.value))
		}
	}
	// As in Go's own names, the last number is the processors.
	return strings.Join(parts, "/") + words.Either(r.Machine.Cores == 0, "", "-"+strconv.Itoa(r.Machine.Cores))
}
