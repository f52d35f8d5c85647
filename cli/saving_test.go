package cli_test

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/gclab/mutator"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

// endlessSetUp says when its set-up has begun, and never ends it.
func endlessSetUp() workload.Workload {
	return workload.Workload{
		Name: "endless", MaxSize: 1, Defaults: workload.Params{Size: 1, Ops: 1, Mutators: 1},
		Prepare: func(m *mutator.Mutator, _ int) workload.Program {
			for os.Stderr.WriteString("setting up\n"); ; {
				m.Poll()
			}
		},
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

// atLine runs a program, acts once it has printed a message that starts with the text, and returns its exit code.
func atLine(t *testing.T, text string, act func(*os.Process), program string, args ...string) int {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start", program, err)
	}
	for lines := bufio.NewScanner(stderr); !strings.HasPrefix(lines.Text(), text); {
		if !lines.Scan() {
			t.Fatalf("%v never said %q: %v", args, text, cmd.Wait())
		}
	}
	act(cmd.Process)
	_, _ = io.Copy(io.Discard, stderr)
	return exitCode(cmd.Wait())
}

func sending(signal syscall.Signal) func(*os.Process) {
	return func(p *os.Process) { _ = p.Signal(signal) } // the exit code shows whether it came
}

func TestAnInterruptInSetUpLeavesEveryFileAsItWas(t *testing.T) {
	t.Chdir(t.TempDir())
	files := []string{"out", "csv", "html", "benchstat", "gc-log", "trace", "hdr-log", "cpu-profile"}
	for command, want := range map[string]int{"run": 130, "compare": 130, "serve": 0} {
		args := []string{command, "--workload", "endless", "--heap", "16m", "--listen", "127.0.0.1:0"}
		for _, name := range files {
			if write(t, name, "good"); command == "run" || name != "cpu-profile" {
				args = append(args, "--"+name, name)
			}
		}
		if code := atLine(t, "setting up", sending(syscall.SIGINT), "bench", args...); code != want {
			t.Errorf("%s ended with %d", command, code)
		}
		for _, name := range files {
			if text, _ := os.ReadFile(name); string(text) != "good" {
				t.Errorf("%s replaced --%s with %.100q", command, name, text)
			}
		}
	}
}

func TestAnInterruptedSearchSavesItsBounds(t *testing.T) {
	file := filepath.Join(t.TempDir(), "minimum.json")
	code := atLine(t, "Trying ring under g1 in 6", sending(syscall.SIGINT),
		"bench", "minheap", "--workload", "ring", "--size", "20000", "--ops", "1000000", "--heap", "128m", "--out", file)
	var found []result.MinHeap
	text, _ := os.ReadFile(file)
	if err := json.Unmarshal(text, &found); code != 130 || err != nil || len(found) != 1 || !found[0].Partial || found[0].Heap == 0 {
		t.Errorf("exit code %d, saving %s", code, text)
	}
}

// rebuild puts another program with the same behaviour at a path, as go build does.
func rebuild(t *testing.T, path, difference string) {
	t.Helper()
	original, err := exec.LookPath("bench")
	if err != nil {
		t.Fatal(err)
	}
	program, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	_ = os.Remove(path) // there may be none yet
	write(t, path, string(program)+difference)
}

func TestASweepKeepsToOneBuildAndKeepsTheOthers(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "plan.toml", "format = 1\ncollectors = ['g1']\nheaps = ['16m']\nrepeat = 3\n[[workload]]\nname = 'ring'\nsize = 10\nduration = '200ms'\n")
	rebuild(t, "./bench", "first")
	if code := atLine(t, "Run 1 of 3", func(*os.Process) { rebuild(t, "./bench", "second") }, "./bench", "sweep", "plan.toml"); code != 0 {
		t.Fatalf("a rebuild meanwhile gave exit code %d", code)
	}
	out, err := exec.CommandContext(t.Context(), "./bench", "sweep", "plan.toml").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "kept, and not used: 3") || !strings.Contains(string(out), "Run 3 of 3") {
		t.Errorf("%v:\n%s", err, out)
	}
	if both := bench(t, "compare", "plan.results"); strings.Count(both, "3 runs,") != 2 || !strings.Contains(both, "different machines or builds") {
		t.Error(both)
	}
}
