// Package deploy generates the Grafana dashboards in grafana/dashboards, and
// tests bench against a real Prometheus and a real browser. To write the
// dashboards and the table of docs/metrics.md again, run
//
//	go test ./deploy -update
//
// Invariants:
//   - Collectors take turns, so a rate is divided by the time that its collector ran.
//   - A histogram is queried in both forms: Prometheus drops the classic series when it scrapes the native ones.
//   - No panel is tied to one collector, phase or space.
package deploy

import (
	"fmt"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/units"
)

// dashboards returns the JSON of each dashboard by the name of its file.
func dashboards() (map[string][]byte, error) {
	files := map[string][]byte{}
	for name, b := range map[string]*board{"compare.json": compare(), "inside.json": inside()} {
		text, err := b.encode()
		if err != nil {
			return nil, err
		}
		files[name] = append(text, '\n')
	}
	return files, nil
}

// The labels by which a query's series are kept apart.
const (
	byCollector = "collector"
	byPhase     = "phase"
	bySpace     = "space"
)

// series selects a metric for the chosen collectors and workload.
func series(metric string, matchers ...string) string {
	return fmt.Sprintf("gclab_%s{%s}", metric, strings.Join(append([]string{`collector=~"$collector"`, `workload="$workload"`}, matchers...), ", "))
}

func sum(by, vector string) string { return fmt.Sprintf("sum by (%s) (%s)", by, vector) }

func rate(metric string, matchers ...string) string {
	classic := "rate(" + series(metric, matchers...) + "[$window])"
	if histogram, isSum := strings.CutSuffix(metric, "_sum"); isSum {
		return fmt.Sprintf("%s or histogram_sum(%s)", classic, rate(histogram, matchers...))
	}
	return classic
}

// whileRunning is a counter's growth for each second in which its collector ran.
func whileRunning(by, metric string, matchers ...string) string {
	if by != byCollector {
		by = byCollector + ", " + by
	}
	return fmt.Sprintf("%s / on (collector) group_left () (%s > 0)",
		sum(by, rate(metric, matchers...)), sum(byCollector, rate("run_seconds_total", matchers...)))
}

func quantile(q float64, by, histogram string) string {
	return fmt.Sprintf("histogram_quantile(%g, %s) or histogram_quantile(%[1]g, %[3]s)", q, sum(by+", le", rate(histogram+"_bucket")), sum(by, rate(histogram)))
}

const (
	closedLoop   = `loop="closed"`
	openLoop     = `loop="open"`
	interpolated = "Over the window. Interpolated between bucket ends that go 1, 2, 5, 10, or in native buckets."
)

func compare() *board {
	b := newBoard("gclab-compare", "gclab: compare collectors", labelVariable(byCollector).Multi(true).IncludeAll(true).Current(option("$__all")))
	each := func(expression string) query { return query{expression, "{{collector}}"} }

	b.row("At a glance")
	b.stat("Longest pause", "Exact, since bench started.", units.Seconds, each("max by (collector) ("+series("pause_max_seconds")+")"))
	b.stat("Longest stall", "Exact, since bench started. A stall is in no pause.", units.Seconds, each("max by (collector) ("+series("stall_max_seconds")+")"))
	b.graph("Whose turn it is", "", units.Short, each(sum(byCollector, series("running")))).FillOpacity(60).Height(statHeight)

	b.row("Pauses")
	for _, q := range []float64{0.5, 0.99, 0.999} {
		b.logGraph(fmt.Sprintf("Pause, p%.3g", 100*q), interpolated, each(quantile(q, byCollector, "pause_seconds")))
	}
	b.heatmap("Pauses of $collector", "pause_seconds").Repeat(byCollector).RepeatDirection(dashboard.PanelRepeatDirectionH).MaxPerRow(3).Span(fullWidth)

	b.row("All the time lost")
	b.graph("Time paused", "The share of its running time.", units.PercentUnit, each(whileRunning(byCollector, "pause_seconds_sum")))
	b.graph("Time stalled", "Waits for memory, summed over mutators, so it can pass 100%.", units.PercentUnit, each(whileRunning(byCollector, "stall_seconds_sum")))
	b.logGraph("Time to safepoint, p99", "Part of the pauses. "+interpolated, each(quantile(0.99, byCollector, "safepoint_wait_seconds")))

	b.row("Latency in the open loop")
	for _, q := range []float64{0.5, 0.99, 0.999} {
		b.logGraph(fmt.Sprintf("Latency, p%.3g", 100*q), "From each operation's planned start. "+interpolated, each(quantile(q, byCollector, "operation_latency_seconds")))
	}

	b.row("Throughput and cost")
	b.graph("Throughput, closed loop", "Empty under --rate.", units.OpsPerSecond, each(whileRunning(byCollector, "operations_total", closedLoop)))
	b.graph("Throughput, open loop", "A collector below the others has fallen behind.", units.OpsPerSecond, each(whileRunning(byCollector, "operations_total", openLoop)))
	b.graph("Collector CPU", "100% is one core.", units.PercentUnit, each(whileRunning(byCollector, "collector_cpu_seconds_total")))
	b.graph("Mutator CPU", "With barriers, and an open loop's spinning. 100% is one core.", units.PercentUnit, each(whileRunning(byCollector, "mutator_cpu_seconds_total")))
	b.graph("Heap committed", heldBetweenTurns, units.BytesIEC, each(sum(byCollector, series("heap_committed_bytes"))))
	b.graph("Heap not known to be dead", heldBetweenTurns, units.BytesIEC, each(sum(byCollector, series("heap_live_bytes"))))
	return b
}

const heldBetweenTurns = "Between a collector's turns, it stays as it last was."

func inside() *board {
	counters := queryVariable("counter", `label_values({__name__=~"gclab_.+_total", collector=~"$collector"}, __name__)`).Regex("/gclab_(.+)_total/")
	b := newBoard("gclab-inside", "gclab: inside a collector", labelVariable(byCollector), counters)
	split := func(by, metric string) query { return query{whileRunning(by, metric), "{{" + by + "}}"} }
	rates := func(names ...string) (queries []query) {
		for _, name := range names {
			queries = append(queries, query{whileRunning(byCollector, name+"_total"), strings.ReplaceAll(name, "_", " ")})
		}
		return queries
	}
	const ifCounted = "For each second of running. A collector shows those that it counts."

	b.row("Pauses and stalls")
	b.heatmap("Pauses", "pause_seconds")
	b.heatmap("Stalls", "stall_seconds")
	b.heatmap("Operation latency", "operation_latency_seconds")
	b.logGraph("Pause by phase, p99", interpolated, query{quantile(0.99, byPhase, "pause_seconds"), "{{phase}}"})
	b.stack("Time paused, by phase", "The share of its running time.", units.PercentUnit, split(byPhase, "pause_seconds_sum"))
	b.stack("Time to safepoint, by last thread", "The share of its running time.", units.PercentUnit, split("thread", "safepoint_straggler_seconds_total"))

	b.row("Cycles")
	b.stack("Collections, by cause", "For each second of running.", units.Hertz, split("cause", "collections_total"))
	b.stack("Concurrent time, by phase", "The share of its running time. Mutators run meanwhile.", units.PercentUnit, split(byPhase, "concurrent_phase_seconds_total"))
	b.stack("CPU", "100% is one core.", units.PercentUnit, rates("mutator_cpu_seconds", "collector_cpu_seconds")...)

	b.row("Heap")
	for _, level := range []string{"committed", "used", "live"} {
		b.stack("Heap "+level+", by space", heldBetweenTurns, units.BytesIEC, query{sum(bySpace, series("heap_"+level+"_bytes")), "{{space}}"})
	}
	b.graph("Allocated, promoted and copied", ifCounted, units.BytesPerSecondIEC, rates("allocated_bytes", "promoted_bytes", "copied_bytes", "mutator_relocated_bytes")...)
	b.graph("Barrier slow paths", ifCounted, units.Hertz, rates("barrier_slow_loads", "barrier_slow_pre_stores", "barrier_slow_post_stores")...)
	b.graph("Failures", ifCounted, units.Hertz, rates("evacuation_failures", "full_collections", "in_place_relocations", "run_failures")...)

	b.row("Any counter")
	b.graph("$counter", "Choose it at the top. For each second of running.", units.Short,
		query{whileRunning(byCollector, "${counter}_total"), "$counter"}).Span(fullWidth)
	return b
}
