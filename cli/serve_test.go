package cli_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestServeShowsTheReportAndNothingElse(t *testing.T) {
	file := filepath.Join(t.TempDir(), "served.json")
	bench := exec.CommandContext(t.Context(), "bench", "serve", "--listen", "127.0.0.1:0", "--out", file,
		"--workload", "trees", "--size", "4", "--heap", "16m", "--duration", "20ms")
	root := strings.TrimSuffix(startServing(t, bench), "metrics")
	for polls := time.Tick(100 * time.Millisecond); !strings.Contains(get(t, root), "Open loop"); {
		<-polls
	}
	response, err := http.Get(root)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if page := get(t, root); response.Header.Get("Refresh") == "" || !regexp.MustCompile(`Now running: \w+, \w+ loop. Updated \d`).MatchString(page) {
		t.Errorf("the page has the headers %v, or does not say what is running", response.Header)
	}
	for _, path := range []string{"debug/pprof/", "debug/vars", "quit"} {
		response, err := http.Get(root + path)
		if err != nil || response.StatusCode != http.StatusNotFound {
			t.Fatalf("/%s: %v, %v", path, response, err)
		}
		response.Body.Close()
	}
	if err := bench.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	if err := bench.Wait(); err != nil || len(load(t, file).Runs) < 3 {
		t.Error("it did not save its turns:", err)
	}
}

func namedPipe(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	if err := unix.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALogCanBeReadAsTheRunGoes(t *testing.T) {
	pipe := namedPipe(t)
	bench := exec.CommandContext(t.Context(), "bench", "run", "--workload", "trees", "--size", "4", "--heap", "16m", "--duration", "1h", "--gc-log", pipe)
	if err := bench.Start(); err != nil {
		t.Fatal(err)
	}
	log, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), "Pause Young"); {
		if !lines.Scan() {
			t.Fatal("the log ended with no pause")
		}
	}
	_ = bench.Process.Signal(syscall.SIGINT) // the exit code shows whether it came
	rest, _ := io.ReadAll(log)
	if code := exitCode(bench.Wait()); code != 130 || !strings.HasSuffix(string(rest), "] Heap\n") {
		t.Errorf("exit code %d after:\n%s", code, rest)
	}
}

// The heap is nearly full, so that ZGC stalls, and no stream has a reader until the run has been reported.
func TestBlockedStreamsHoldUpNoRun(t *testing.T) {
	pipes := []string{namedPipe(t), namedPipe(t), namedPipe(t)}
	bench := exec.CommandContext(t.Context(), "bench", "run", "--collector", "zgc", "--workload", "ring", "--size", "6000", "--ops", "30000",
		"--heap", "16m", "--inject", "slow-mark=20ms", "--listen", "127.0.0.1:0", "--gc-log", pipes[0], "--trace", pipes[1], "--hdr-log", pipes[2])
	stdout, err := bench.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	startServing(t, bench)
	for lines := bufio.NewScanner(stdout); !strings.HasPrefix(lines.Text(), "Checksum"); {
		if !lines.Scan() {
			t.Fatalf("no report: %v", bench.Wait())
		}
	}
	for i, want := range []string{"Allocation Stall (mutator 0)", `"cat":"stall"`, "Tag=zgc.stall"} {
		if text, err := os.ReadFile(pipes[i]); !strings.Contains(string(text), want) {
			t.Errorf("no %s in %q, %v", want, text, err)
		}
	}
	if err := bench.Wait(); err != nil {
		t.Error(err)
	}
}
