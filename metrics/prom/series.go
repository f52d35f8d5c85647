package prom

import (
	"maps"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// The values of the label "loop".
const (
	closedLoop = "closed"
	openLoop   = "open"
)

// Subject is a collector on a workload, and all that is known of it before it runs.
type Subject struct {
	Collector, Workload string
	Heap                heap.Size
	// These are the values that labels are known to take. Others may follow.
	Pauses, Phases, Spaces, Causes, Threads, Failures []string
	// Instruments names the heap's own counters and gauges. Their values are not read.
	Instruments *metrics.Counters
	// Build holds the labels of gclab_build_info.
	Build map[string]string
}

// Series is the metrics of one subject. They add up over its runs, which must not overlap.
type Series struct {
	pauses                 *prometheus.HistogramVec
	stalls, safepointWaits prometheus.Histogram
	latencies              *bulkHistogram

	longestPause, longestStall                 highWater
	phaseTime, phases, collections, stragglers *prometheus.CounterVec
	operations, runTime, failures              *prometheus.CounterVec
	mutatorCPU, collectorCPU                   prometheus.Counter
	running                                    prometheus.Gauge
	spaces                                     []string
	committed, used, live                      *prometheus.GaugeVec

	counters map[string]scaled[prometheus.Counter]
	gauges   map[string]scaled[prometheus.Gauge]
}

// scaled is a metric, and how many of its source's units make one of its own.
type scaled[M prometheus.Metric] struct {
	metric M
	units  float64
}

func inBaseUnits[M prometheus.Metric](create func(name, help string) M, name, help string) scaled[M] {
	if stem, found := strings.CutSuffix(name, "_nanoseconds"); found {
		return scaled[M]{create(stem+"_seconds", help), 1e9}
	}
	return scaled[M]{create(name, help), 1}
}

// highWater is a gauge that only rises.
type highWater struct {
	gauge prometheus.Gauge
	level float64
}

func (h *highWater) raise(level float64) {
	h.level = max(h.level, level)
	h.gauge.Set(h.level)
}

// Add creates the series of a subject, which must be new to the exporter.
func (e *Exporter) Add(subject Subject) *Series {
	m := maker{e, prometheus.Labels{"collector": subject.Collector, "workload": subject.Workload}}
	loops := []string{closedLoop, openLoop}
	s := &Series{
		pauses: m.histograms("pause_seconds",
			"Stop-the-world pauses, from the request to stop until the mutators are released.", "phase", subject.Pauses),
		stalls:         m.histogram("stall_seconds", "Waits of single mutators for memory or for relocation."),
		safepointWaits: m.histogram("safepoint_wait_seconds", "The part of each pause spent waiting for threads to stop."),
		latencies: registered(m, newBulkHistogram(m.histogramOptions("operation_latency_seconds",
			"Operations of an open loop, from their planned start to their end."))),

		longestPause: highWater{gauge: m.gauge("pause_max_seconds", "The longest pause so far, exactly.")},
		longestStall: highWater{gauge: m.gauge("stall_max_seconds", "The longest stall so far, exactly.")},
		stragglers: m.counters("safepoint_straggler_seconds",
			"Time to safepoint, by the thread that was the last to stop.", "thread", subject.Threads),
		phaseTime:   m.counters("concurrent_phase_seconds", "Elapsed time of concurrent phases.", "phase", subject.Phases),
		phases:      m.counters("concurrent_phases", "Concurrent phases that have ended.", "phase", subject.Phases),
		collections: m.counters("collections", "Collections. A concurrent cycle with its pauses is one.", "cause", subject.Causes),

		operations:   m.counters("operations", "Operations of all mutators.", "loop", loops),
		runTime:      m.counters("run_seconds", "Time spent in the timed parts of runs.", "loop", loops),
		running:      m.gauge("running", "1 during the timed part of a run, and 0 between turns."),
		failures:     m.counters("run_failures", "Runs that ended in a failure.", "kind", subject.Failures),
		collectorCPU: m.counter("collector_cpu_seconds", "Processor time of pauses and collector threads."),
		mutatorCPU:   m.counter("mutator_cpu_seconds", "The rest of the process's processor time, with barriers and an open loop's spinning."),

		spaces:    subject.Spaces,
		committed: m.gauges("heap_committed_bytes", "Memory of the regions or pages that a space holds.", "space", subject.Spaces),
		used:      m.gauges("heap_used_bytes", "Committed memory that has been handed out.", "space", subject.Spaces),
		live:      m.gauges("heap_live_bytes", "Used memory that the collector has not found to be dead.", "space", subject.Spaces),

		counters: map[string]scaled[prometheus.Counter]{}, gauges: map[string]scaled[prometheus.Gauge]{},
	}
	m.gauge("heap_max_bytes", "The most memory that objects may take.").Set(float64(subject.Heap))
	for _, c := range subject.Instruments.All() {
		s.counters[c.Name] = inBaseUnits(m.counter, c.Name, c.Help)
	}
	for _, g := range subject.Instruments.Gauges() {
		s.gauges[g.Name] = inBaseUnits(m.gauge, g.Name, g.Help)
	}
	build := maker{e, prometheus.Labels{"collector": subject.Collector, "workload": subject.Workload}}
	maps.Copy(build.labels, subject.Build)
	build.gauge("build_info", "Always 1. Its labels identify the program.").Set(1)
	return s
}

// Failed counts a run that ended in a failure of this kind.
func (s *Series) Failed(kind string) { s.failures.WithLabelValues(kind).Inc() }
