package deploy

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func promtool(t *testing.T, input []byte, args ...string) {
	t.Helper()
	tool := exec.CommandContext(t.Context(), need(t, "promtool", "prometheus"), args...)
	tool.Stdin = bytes.NewReader(input)
	if output, err := tool.CombinedOutput(); err != nil {
		t.Errorf("promtool %v: %v\n%s", args, err, output)
	}
}

func TestPromtoolAcceptsTheConfigurationAndEveryAlertFires(t *testing.T) {
	t.Parallel()
	promtool(t, nil, "check", "config", "prometheus/prometheus.yml")
	promtool(t, nil, "check", "rules", "prometheus/rules.yml")
	promtool(t, nil, "test", "rules", "testdata/rules_test.yml")
}

// startPrometheus runs the shipped configuration, with another target and faster scrapes.
func startPrometheus(t *testing.T, target string, flags ...string) (address string) {
	t.Helper()
	folder := t.TempDir()
	config := strings.NewReplacer(
		"bench:9464", target, "scrape_interval: 1s", "scrape_interval: 200ms", "evaluation_interval: 10s", "evaluation_interval: 200ms", "rules.yml", must(filepath.Abs("prometheus/rules.yml"))(t),
	).Replace(string(must(os.ReadFile("prometheus/prometheus.yml"))(t)))
	path := filepath.Join(folder, "prometheus.yml")
	if err := os.WriteFile(path, []byte(config), 0o666); err != nil {
		t.Fatal(err)
	}
	return start(t, "Listening on", "prometheus", append(flags, "--config.file", path, "--storage.tsdb.path", folder, "--web.listen-address", "127.0.0.1:0")...)
}

// withBothHistograms runs a test on a Prometheus that scrapes classic histograms, and on one that scrapes native ones.
func withBothHistograms(t *testing.T, bench string, test func(t *testing.T, prometheus string)) {
	t.Helper()
	for form, flags := range map[string][]string{"classic": nil, "native": {"--enable-feature=native-histograms"}} {
		t.Run(form, func(t *testing.T) {
			prometheus := startPrometheus(t, bench, flags...)
			test(t, prometheus)
			if classic := numbers(t, prometheus, "gclab_pause_seconds_bucket") > 0; classic != (flags == nil) {
				t.Errorf("there are classic series: %t", classic)
			}
		})
	}
}

// await polls until a query has this many series, for far longer than that should take.
func await(t *testing.T, prometheus, expression string, series int) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for polls := time.Tick(200 * time.Millisecond); numbers(t, prometheus, expression) < series; {
		if (<-polls).After(deadline) {
			t.Fatalf("no data for %s", expression)
		}
	}
}

func TestTheAlertsOnHistogramsFireInARealPrometheus(t *testing.T) {
	t.Parallel()
	need(t, "prometheus", "prometheus")
	bench := serve(t, "--collectors", "zgc", "--workload", "ring", "--size", "100", "--heap", "16m", "--rate", "100000", "--duration", "1500ms",
		"--inject", "freeze=300ms", "--inject", "slow-mark=300ms")
	withBothHistograms(t, bench, func(t *testing.T, prometheus string) {
		await(t, prometheus, `count by (alertname) (ALERTS{alertname=~"GCLabLongPause|GCLabMutatorsStalled"})`, 2)
	})
}

// numbers returns how many series of a query have a value that is a number.
func numbers(t *testing.T, prometheus, expression string) (n int) {
	t.Helper()
	status, body := get(t, "http://"+prometheus+"/api/v1/query?query="+url.QueryEscape(expression))
	if status == http.StatusServiceUnavailable { // it is still starting
		return 0
	}
	var answer struct {
		Data struct {
			Result []struct{ Value [2]json.RawMessage }
		}
	}
	if err := json.Unmarshal(body, &answer); err != nil || status != http.StatusOK {
		t.Fatalf("%s: %v, %s", expression, err, body)
	}
	for _, series := range answer.Data.Result {
		if !slices.Contains([]string{`"NaN"`, `"+Inf"`}, string(series.Value[1])) {
			n++
		}
	}
	return n
}

// expressions returns the queries of a dashboard's file, with the series that its variables look in.
func expressions(t *testing.T, file string) (all []string) {
	t.Helper()
	var board struct {
		Panels     []struct{ Targets []struct{ Expr string } }
		Templating struct{ List []struct{ Query string } }
	}
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join("grafana", "dashboards", file)))(t), &board); err != nil {
		t.Fatal(err)
	}
	for _, panel := range board.Panels {
		for _, target := range panel.Targets {
			all = append(all, target.Expr)
		}
	}
	for _, variable := range board.Templating.List {
		if match := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).FindStringSubmatch(variable.Query); match != nil {
			all = append(all, "count by ("+match[2]+") ("+match[1]+")")
		}
	}
	return all
}

func TestEveryDashboardQueryHasDataInARealPrometheus(t *testing.T) {
	t.Parallel()
	need(t, "prometheus", "prometheus")
	bench := serve(t, "--workload", "trees", "--size", "8", "--heap", "32m", "--duration", "250ms")
	withBothHistograms(t, bench, expectEveryQueryToHaveData)
	_, metrics := get(t, "http://"+bench+"/metrics")
	promtool(t, metrics, "check", "metrics")
}

func expectEveryQueryToHaveData(t *testing.T, prometheus string) {
	// Wait until both collectors have been seen to pause and to work in both loops.
	await(t, prometheus, `(sum by (collector, loop) (increase(gclab_operations_total[1m])) > 0)
		and on (collector) ((increase(gclab_pause_seconds_count[1m]) or histogram_count(increase(gclab_pause_seconds[1m]))) > 0)
		and on (collector) ((increase(gclab_operation_latency_seconds_count[1m]) or histogram_count(increase(gclab_operation_latency_seconds[1m]))) > 0)`, 4)

	answers := func(expression, collector string) bool {
		return numbers(t, prometheus, strings.NewReplacer(
			"$collector", collector, "$workload", "trees", "$window", "1m", "$__rate_interval", "1m", "${counter}", "allocated_bytes",
		).Replace(expression)) > 0
	}
	// Only some collectors promote, or relocate in place.
	for file, everyCollector := range map[string]bool{"compare.json": true, "inside.json": false} {
		all := expressions(t, file)
		for _, expression := range all {
			g1, zgc := answers(expression, "g1"), answers(expression, "zgc")
			if !answers(expression, "(g1|zgc)") || everyCollector && g1 != zgc {
				t.Errorf("%s has no data for %s", file, expression)
			}
		}
		if t.Logf("%s has %d queries", file, len(all)); len(all) == 0 {
			t.Fail()
		}
	}
}
