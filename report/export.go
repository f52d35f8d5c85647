package report

import (
	"bytes"
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/perf/benchfmt"

	"example.com/gclab/experiment"
)

// measure is one figure of a run, under its name in CSV and its unit for benchstat, if it has one.
type measure struct {
	name, unit string
	value      float64
	// measured is false where the value is to be left out.
	measured bool
}

// measures returns the same names for every run.
func measures(r *experiment.Result) []measure {
	counted := r.Operations > 0
	optional := func(name, unit string, s *experiment.Seconds) measure {
		if s == nil {
			return measure{name: name}
		}
		return measure{name, unit, float64(*s), true}
	}
	var goPaused *experiment.Seconds
	if r.GoCollector != nil {
		goPaused = &r.GoCollector.Paused
	}
	all := []measure{
		{"seconds", "", float64(r.Seconds), r.Seconds > 0},
		{"operations", "", float64(r.Operations), counted},
		{"operations_per_second", "", r.Throughput, counted},
		{"seconds_per_operation", "sec/op", 1 / r.Throughput, r.Throughput > 0 && r.Rate == 0},
		{"missed_operations", "", float64(r.Missed), r.Rate > 0 && !r.Partial},
		optional("collector_cpu_seconds", "collector-cpu-sec", r.CollectorCPU),
		optional("mutator_cpu_seconds", "mutator-cpu-sec", r.MutatorCPU),
		optional("go_collector_paused_seconds", "", goPaused),
		{"peak_heap_bytes", "peak-heap-B", float64(r.PeakHeap), r.PeakHeap > 0},
	}
	var latency *experiment.Summary
	if r.Latency != nil {
		latency = &r.Latency.Summary
	}
	return slices.Concat(all, summaryMeasures("pause", r.Pauses), summaryMeasures("stall", r.Stalls),
		summaryMeasures("safepoint_wait", r.SafepointWaits), summaryMeasures("latency", latency))
}

func summaryMeasures(stem string, summary *experiment.Summary) []measure {
	var s experiment.Summary
	if summary != nil {
		s = *summary
	}
	seconds := func(part string, value experiment.Seconds, measured bool) measure {
		name := stem + "_" + part
		return measure{name + "_seconds", strings.ReplaceAll(name, "_", "-") + "-sec", float64(value), measured}
	}
	return []measure{
		{stem + "_count", "", float64(s.Count), summary != nil}, seconds("total", s.Total, summary != nil),
		seconds("p50", s.P50, s.Count > 0), seconds("p99", s.P99, s.Count > 0),
		seconds("p999", s.P999, s.Count > 0), seconds("max", s.Max, s.Count > 0),
	}
}

// parameter is a setting that sets runs apart. Its value is empty if it does not apply.
type parameter struct{ name, value string }

func parameters(r *experiment.Result) []parameter {
	given := func(value float64) string { return either(value == 0, "", decimal(value)) }
	known := func(value string) string { return either(r.Mutators == 0, "", value) }
	return []parameter{
		{"collector", r.Collector}, {"options", strings.Join(assignments(r.Options), ",")}, {"inject", strings.Join(assignments(r.Inject), ",")},
		{"size", given(float64(r.Size))}, {"ops", given(float64(r.Ops))}, {"duration_seconds", given(float64(r.Duration))},
		{"mutators", given(float64(r.Mutators))}, {"seed", known(strconv.FormatUint(r.Seed, 10))}, {"rate", given(r.Rate)},
		{"heap_bytes", given(float64(r.Heap))}, {"gc_workers", given(float64(r.Workers))},
		{"huge_pages", known(strconv.FormatBool(r.HugePages))}, {"pre_touch", known(strconv.FormatBool(r.PreTouch))},
		{"verify", known(strconv.FormatBool(r.Verify))}, {"definition", either(r.Definition == nil, "", "#"+r.Edition())},
	}
}

// CSV returns a row for each run. What was not measured is an empty cell.
func CSV(c *experiment.Comparison) ([]byte, error) {
	counters := map[string]uint64{}
	for _, r := range c.Runs {
		maps.Copy(counters, r.Counters)
	}
	fields := func(r *experiment.Result) []parameter {
		row := slices.Insert(parameters(r), 1, parameter{"workload", r.Workload})
		row = append(row, parameter{"started", either(r.Started.IsZero(), "", r.Started.Format(time.RFC3339))},
			parameter{"partial", strconv.FormatBool(r.Partial)}, parameter{"checksum", either(r.Checksum == "", "", "0x"+r.Checksum)})
		for _, m := range measures(r) {
			row = append(row, parameter{m.name, either(m.measured, decimal(m.value), "")})
		}
		for _, name := range slices.Sorted(maps.Keys(counters)) {
			total, has := r.Counters[name]
			row = append(row, parameter{name, either(has, strconv.FormatUint(total, 10), "")})
		}
		return row
	}
	rows := make([][]string, 1+len(c.Runs))
	for _, field := range fields(&experiment.Result{}) {
		rows[0] = append(rows[0], inert(field.name))
	}
	for i, r := range c.Runs {
		for _, field := range fields(r) {
			rows[1+i] = append(rows[1+i], inert(field.value))
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes(), err
}

// inert keeps a spreadsheet from taking a cell for a formula.
func inert(cell string) string {
	cell = Plain(cell)
	return either(strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0, "'", "") + cell
}

// Benchmarks returns a line for each whole run in Go's benchmark format, which benchstat reads.
// Its name has the collector, the rate, and each setting in which the runs differ.
func Benchmarks(c *experiment.Comparison) ([]byte, error) {
	runs := slices.DeleteFunc(slices.Clone(c.Runs), func(r *experiment.Result) bool { return r.Partial })
	named := map[string]bool{"collector": true, "rate": true}
	for _, r := range runs {
		first := parameters(runs[0])
		for i, p := range parameters(r) {
			named[p.name] = named[p.name] || p != first[i]
		}
	}
	var out bytes.Buffer
	writer := benchfmt.NewWriter(&out)
	for _, r := range runs {
		result := &benchfmt.Result{Name: benchfmt.Name(benchmarkName(r, named)), Iters: int(max(r.Operations, 1))}
		for _, p := range []parameter{{"goos", r.Machine.OS}, {"goarch", r.Machine.Arch}, {"cpu", r.Machine.CPU}} {
			if p.value != "" {
				result.Config = append(result.Config, benchfmt.Config{Key: p.name, Value: []byte(Plain(p.value)), File: true})
			}
		}
		for _, m := range measures(r) {
			if m.measured && m.unit != "" {
				result.Values = append(result.Values, benchfmt.Value{Value: m.value, Unit: m.unit})
			}
		}
		if err := writer.Write(result); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

func benchmarkName(r *experiment.Result, named map[string]bool) string {
	word := func(s string) string {
		return strings.Map(func(c rune) rune {
			if c == '/' || unicode.IsSpace(c) {
				return '_'
			}
			return c
		}, Plain(s))
	}
	parts := []string{"GC", "workload=" + word(r.Workload)}
	for _, p := range parameters(r) {
		if p.value != "" && named[p.name] {
			parts = append(parts, p.name+"="+word(p.value))
		}
	}
	// As in Go's own names, the last number is the processors.
	return strings.Join(parts, "/") + either(r.Machine.Cores == 0, "", "-"+strconv.Itoa(r.Machine.Cores))
}
