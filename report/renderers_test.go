package report_test

import (
	"bytes"
	"encoding/csv"
	"slices"
	"testing"

	"example.com/gclab/report/internal/reporttest"

	"golang.org/x/perf/benchfmt"

	"example.com/gclab/metrics"
	"example.com/gclab/report/export"
	"example.com/gclab/report/page"
	"example.com/gclab/result"
)

func TestExportsKeepShortPausesAndAwkwardNames(t *testing.T) {
	r := reporttest.Closed("=1+1 a/b\nc", 2, reporttest.Events(metrics.Pause, 1000, 30e-6))
	r.Pauses, r.Stalls = new(r.Events.Lengths()), &result.Summary{}
	r.Counters = map[string]uint64{"@sum": 7}
	reporttest.Expect(t, string(reporttest.Rendered(t, page.HTML, r)), "30 ms (1.5%)", "30 ms (1,000×)")

	rows, err := csv.NewReader(bytes.NewReader(reporttest.Rendered(t, export.CSV, r, reporttest.Closed("zgc", 1)))).ReadAll()
	if err != nil || len(rows) != 3 {
		t.Fatal(rows, err)
	}
	for column, want := range map[string]string{
		"collector": "'=1+1 a/b\ufffdc", "pause_total_seconds": "0.03", "stall_count": "0", "stall_max_seconds": "", "latency_count": "", "'@sum": "7",
	} {
		if got := rows[1][slices.Index(rows[0], column)]; got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}

	reader := benchfmt.NewReader(bytes.NewReader(reporttest.Rendered(t, export.Benchmarks, r)), "runs")
	reader.Scan()
	line, ok := reader.Result().(*benchfmt.Result)
	if !ok {
		t.Fatal(reader.Result())
	}
	total, _ := line.Value("pause-total-sec")
	if perOperation, _ := line.Value("sec/op"); total != 0.03 || perOperation != 2e-6 || line.Name.String() != "GC/workload=lru/collector==1+1_a_b\ufffdc" {
		t.Errorf("%s: %v", line.Name, line.Values)
	}
}

func TestRunsOfDifferentBuildsAreNotPooled(t *testing.T) {
	before, after := reporttest.Closed("g1", 1), reporttest.Closed("g1", 2)
	before.Machine.Cores, after.Machine.Cores, before.Build.Digest, after.Build.Digest = 1, 1, "aaaaaaaa", "bbbbbbbb"
	reporttest.Expect(t, compared(before, after), "build aaaaaa build bbbbbb", "!2 runs,")
	reporttest.Expect(t, string(reporttest.Rendered(t, export.Benchmarks, before, after)), "build=#aaaaaaaa", "build=#bbbbbbbb")
}

func TestWidthsOfReferencesAreToldApartAndStillCompared(t *testing.T) {
	compressed, wide, zgc := reporttest.Closed("g1", 1), reporttest.Closed("g1", 1), reporttest.Closed("zgc", 2)
	compressed.ReferenceBytes, zgc.ReferenceBytes = 4, 8
	reporttest.Expect(t, compared(compressed, wide), "4-byte refs 8-byte refs", "!2 runs,")
	reporttest.Expect(t, string(reporttest.Rendered(t, export.Benchmarks, compressed, wide)), "reference_bytes=4", "reference_bytes=8")

	reporttest.Expect(t, compared(compressed, zgc), "g1 did 2 times as many operations a second as zgc", "!different")
	reporttest.Expect(t, string(reporttest.Rendered(t, export.Benchmarks, compressed, zgc)), "!reference_bytes")
	reporttest.Expect(t, string(reporttest.Rendered(t, page.HTML, compressed, zgc)), "<dt>References</dt>", "g1: 4-byte refs", "zgc: 8-byte refs")
}
