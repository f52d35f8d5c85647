package terminal

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/report/internal/reporttest"
	"example.com/gclab/result"
)

func TestARunShowsPhasesAndTheStraggler(t *testing.T) {
	late := result.Events{{Kind: metrics.Pause, Name: "Pause Remark", Duration: 51 * time.Millisecond, SafepointWait: 50 * time.Millisecond, Thread: "mutator 3"}}
	r := reporttest.Closed("g1", 1, reporttest.Events(metrics.Pause, 1000, 30e-6), late, reporttest.Events(metrics.Concurrent, 1, 0.5))
	r.Counters = map[string]uint64{"copied_bytes": 1234, "full_collections": 0}
	reporttest.Expect(t, Run(r), "A pause 1,000 30 µs 30 µs 30 ms", "A concurrent 1 *500 ms", "total 81 ms",
		"50 ms, was spent waiting for mutator 3", "copied_bytes 1,234", "!full_collections", "Checksum abc")
}

func TestNamesFromFilesStayText(t *testing.T) {
	const hostile = "x\x1b[2J\ny\u202e"
	r := reporttest.Closed(hostile, 1, result.Events{{Kind: metrics.Pause, Name: hostile, Thread: hostile, Duration: time.Second}})
	r.Workload, r.Checksum, r.Machine = hostile, hostile, result.Machine{Cores: 1, CPU: hostile}
	r.Options, r.Counters = map[string]string{hostile: hostile}, map[string]uint64{hostile: 1}
	if text := Run(r) + Comparison(&result.Comparison{Runs: []*result.Result{r, r}}); strings.ContainsAny(text, "\x1b\u202e") || strings.Contains(text, "\ny") {
		t.Errorf("%q", text)
	}
}

func TestLogsAreHeadedByShortNamesWithinThePage(t *testing.T) {
	const folder = "/var/log/a-service-with-a-long-name/production/"
	runs := []*result.Result{reporttest.Closed("g1", 1, reporttest.Events(metrics.Pause, 1, 0.01))}
	runs[0].Machine = result.Machine{Cores: 64, CPU: "Big Iron 9000 Processor", OS: "linux", Arch: "amd64"}
	for _, name := range []string{"before/gc.log", "after/gc.log", "after/gc-2026-01-02_03-04-05-pid12345.log"} {
		runs = append(runs, &result.Result{
			Spec: result.Spec{Collector: "hotspot-g1"}, Seconds: 1, Events: reporttest.Events(metrics.Pause, 1, 0.01),
			Log: &result.LogSource{Name: folder + name, Version: fmt.Sprintf("25.0.%d+8-LTS", len(runs))},
		})
		text := Comparison(&result.Comparison{Runs: runs})
		reporttest.Expect(t, text, "!production", "gc.log")
		for line := range strings.SplitSeq(text, "\n") {
			if len([]rune(line)) > pageWidth {
				t.Errorf("%q overruns the page in:\n%s", line, text)
			}
		}
	}
	reporttest.Expect(t, Comparison(&result.Comparison{Runs: runs}), "hotspot-g1 (before/gc.log)", "hotspot-g1 (after/gc.log)", "!after/gc-2026")
}
