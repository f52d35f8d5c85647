package cli_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/gclab/result"
)

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

// Each command is scraped until it shows pauses and latencies, and is then sent
// what Ctrl-C sends: an interrupt to its whole process group.
func TestScrapeThenInterrupt(t *testing.T) {
	underWay := regexp.MustCompile(`(?s)gclab_allocated_bytes_total{collector="g1",workload="trees"} [1-9].*` +
		`gclab_operation_latency_seconds_count{collector="g1",workload="trees"} [1-9].*` +
		`gclab_pause_seconds_count{collector="g1",phase="Pause Young[^"]*",workload="trees"} [1-9]`)
	for _, command := range []string{"run", "compare"} {
		t.Run(command, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "partial.json")
			bench := exec.CommandContext(t.Context(), "bench", command, "--workload", "trees", "--size", "4", "--heap", "16m",
				"--rate", "1000", "--duration", "1h", "--listen", "127.0.0.1:0", "--out", file)
			var stdout bytes.Buffer
			bench.Stdout, bench.SysProcAttr = &stdout, &syscall.SysProcAttr{Setpgid: true}
			url := startServing(t, bench)

			page := get(t, url)
			if waiting := `gclab_stall_seconds_count{collector="zgc",workload="trees"} 0`; command == "compare" && !strings.Contains(page, waiting) {
				t.Errorf("a collector that has not run yet has no series:\n%s", page)
			}
			for scrapes := time.Tick(50 * time.Millisecond); !underWay.MatchString(page); <-scrapes {
				page = get(t, url)
			}

			if err := syscall.Kill(-bench.Process.Pid, syscall.SIGINT); err != nil {
				t.Fatal(err)
			}
			if code := exitCode(bench.Wait()); code != 130 || !strings.Contains(stdout.String(), "1 partial run") {
				t.Errorf("exit code %d after:\n%s", code, &stdout)
			}
			saved, err := result.Load(file)
			if err != nil || !saved.Partial || len(saved.Runs) != 1 || saved.Runs[0].Pauses.Count == 0 {
				t.Errorf("saved %+v, %v", saved, err)
			}
		})
	}
}

func startServing(t *testing.T, bench *exec.Cmd) (url string) {
	t.Helper()
	stderr, err := bench.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := bench.Start(); err != nil {
		t.Fatal(err)
	}
	line, err := bufio.NewReader(stderr).ReadString('\n')
	url, found := strings.CutPrefix(strings.TrimSpace(line), "Serving metrics at ")
	if !found {
		t.Fatalf("%q, %v", line, err)
	}
	return url
}
