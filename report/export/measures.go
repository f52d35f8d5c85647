package export

import (
	"slices"
	"strconv"
	"strings"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// measure is one figure of a run, under its name in CSV and its unit for benchstat, if it has one.
type measure struct {
	name, unit string
	value      float64
	// measured is false where the value is to be left out.
	measured bool
}

// measures returns the same names for every run.
func measures(r *result.Result) []measure {
	counted := r.Operations > 0
	optional := func(name, unit string, s *result.Seconds) measure {
		if s == nil {
			return measure{name: name}
		}
		return measure{name, unit, float64(*s), true}
	}
	var goPaused *result.Seconds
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
	var latency *result.Summary
	if r.Latency != nil {
		latency = &r.Latency.Summary
	}
	return slices.Concat(all, summaryMeasures("pause", r.Pauses), summaryMeasures("stall", r.Stalls),
		summaryMeasures("safepoint_wait", r.SafepointWaits), summaryMeasures("latency", latency))
}

func summaryMeasures(stem string, summary *result.Summary) []measure {
	var s result.Summary
	if summary != nil {
		s = *summary
	}
	seconds := func(part string, value result.Seconds, measured bool) measure {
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

const referenceBytes = "reference_bytes"

func parameters(r *result.Result) []parameter {
	given := func(value float64) string { return words.Either(value == 0, "", words.Decimal(value)) }
	known := func(value string) string { return words.Either(r.Mutators == 0, "", value) }
	return []parameter{
		{"collector", r.Collector}, {"options", strings.Join(words.Assignments(r.Options), ",")}, {"inject", strings.Join(words.Assignments(r.Inject), ",")},
		{"size", given(float64(r.Size))}, {"ops", given(float64(r.Ops))}, {"duration_seconds", given(float64(r.Duration))},
		{"mutators", given(float64(r.Mutators))}, {"seed", known(strconv.FormatUint(r.Seed, 10))}, {"rate", given(r.Rate)},
		{"heap_bytes", given(float64(r.Heap))}, {"gc_workers", given(float64(r.Workers))},
		{"huge_pages", known(strconv.FormatBool(r.HugePages))}, {"pre_touch", known(strconv.FormatBool(r.PreTouch))},
		{"verify", known(strconv.FormatBool(r.Verify))}, {"definition", words.Either(r.Definition == "", "", "#"+r.Edition())},
		{"warm_up", given(float64(r.WarmUp))}, {"cores_asked", given(float64(r.Cores))},
		{"build", words.Either(r.Build.Identity() == "", "", "#"+r.Build.Identity())}, {referenceBytes, given(float64(r.ReferenceSize()))},
	}
}
