package cli

import (
	"math"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/metrics/prom"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

// scraped does a run with faults. It returns the result, and a function that
// sums the series of a metric whose labels hold some text.
func scraped(t *testing.T, name string, ops uint64, faults map[string]string) (*result.Result, func(metric, labels string) float64) {
	t.Helper()
	catalog := experiment.Catalog{Collectors: []collector.Design{g1.Design(), zgc.Design()}, Workloads: workload.All()}
	spec := result.Spec{Collector: name, Workload: "ring", Settings: result.Settings{
		Size: 100, Ops: ops, Mutators: 1, Heap: 16 * heap.MiB, Rate: 1e6, Inject: faults,
	}}
	exporter := prom.NewExporter()
	r, err := catalog.Run(t.Context(), spec, &meter{series: exporter.Add(subjectOf(catalog, spec)), open: true})
	if err != nil {
		t.Fatal(err)
	}
	page := httptest.NewRecorder()
	exporter.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	sum := func(metric, labels string) (total float64) {
		for line := range strings.Lines(page.Body.String()) {
			if series, text, _ := strings.Cut(strings.TrimSpace(line), "} "); strings.HasPrefix(series, "gclab_"+metric+"{") && strings.Contains(series, labels) {
				value, _ := strconv.ParseFloat(text, 64) // a zero fails the comparison
				total += value
			}
		}
		return total
	}
	for metric, want := range map[string]float64{
		"pause_seconds_count": float64(r.Pauses.Count), "pause_seconds_sum": float64(r.Pauses.Total), "pause_max_seconds": float64(r.Pauses.Max),
		"stall_seconds_count": float64(r.Stalls.Count), "stall_seconds_sum": float64(r.Stalls.Total),
		"safepoint_wait_seconds_sum": float64(r.SafepointWaits.Total), "operation_latency_seconds_count": float64(ops),
		"concurrent_phase_seconds_total": float64(r.Events.Of(metrics.Concurrent).Lengths().Total),
		"operations_total":               float64(ops), "allocated_bytes_total": float64(r.Counters["allocated_bytes"]),
	} {
		if got := sum(metric, ""); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s is %v, and the result has %v", metric, got, want)
		}
	}
	return r, sum
}

// The heap fills while marking is held, so the mutator waits for all of it.
func TestSlowMarkingShowsAsConcurrentTimeStallsAndLatencyButNotAsPauses(t *testing.T) {
	r, sum := scraped(t, "zgc", 20_000, map[string]string{"slow-mark": "500ms"})
	if marking := sum("concurrent_phase_seconds_total", `phase="Concurrent Mark"`); marking < 0.5 {
		t.Errorf("marking took %v s", marking)
	}
	for _, phase := range r.Events.Of(metrics.Concurrent) {
		for _, pause := range r.Events.Of(metrics.Pause) {
			if pause.Start.Before(phase.End()) && phase.Start.Before(pause.End()) {
				t.Errorf("%+v holds some of %+v", pause, phase)
			}
		}
	}
	if sum("stall_seconds_count", "") == 0 || sum("operation_latency_seconds_sum", "") < sum("stall_max_seconds", "") {
		t.Errorf("stalls are %+v and latency %+v", r.Stalls, r.Latency.Summary)
	}
}

func TestALatePollIsInThePauseAndApartAndNamed(t *testing.T) {
	_, sum := scraped(t, "g1", 100, map[string]string{"late-poll": "50ms", "collect-every": "64k"})
	for metric, labels := range map[string]string{
		"pause_seconds_sum": "", "safepoint_wait_seconds_sum": "", "safepoint_straggler_seconds_total": `thread="mutator 0"`,
	} {
		if got := sum(metric, labels); got < 0.05 {
			t.Errorf("%s{%s} is %v", metric, labels, got)
		}
	}
}
