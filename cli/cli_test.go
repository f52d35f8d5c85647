package cli_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/gclab/cli"
	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// The bench of these tests is an outside program: it adds collectors and workloads of its own.
func TestMain(m *testing.M) {
	program := func() {
		os.Exit(cli.Main(experiment.Catalog{
			Collectors: []collector.Design{g1.Design(), zgc.Design(), unbuildable(), unsound()},
			Workloads:  append(workload.All(), processID(), endlessSetUp()),
		}))
	}
	testscript.Main(m, map[string]func(){"bench": program, "mine": program})
}

func unbuildable() collector.Design {
	d := g1.Design()
	d.Name, d.Options = "unbuildable", nil
	d.New = func(*collector.Env) collector.Collector { panic(errors.New("cannot be built")) }
	return d
}

// unsound is G1 with an invariant that never holds.
func unsound() collector.Design {
	d := g1.Design()
	d.Name, d.Options = "unsound", nil
	d.New = func(env *collector.Env) collector.Collector { return suspicious{g1.Design().New(env)} }
	return d
}

type suspicious struct{ collector.Collector }

func (suspicious) CheckEdge(heap.Slot, heap.Address) error {
	return errors.New("no edge is good enough")
}

// processID is a workload whose checksum is the process that it ran in.
func processID() workload.Workload {
	return workload.Workload{
		Name: "pid", MaxSize: 1, Defaults: workload.Params{Size: 1, Ops: 1, Mutators: 1},
		Prepare: func(*mutator.Mutator, int) workload.Program {
			return func(m *mutator.Mutator, _ workload.Random) workload.Part { return pidPart{m} }
		},
	}
}

type pidPart struct{ m *mutator.Mutator }

func (p pidPart) Op(uint64) uint64 { p.m.Poll(); return 0 }
func (pidPart) Finish() uint64     { return uint64(os.Getpid()) }

func TestScripts(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { taken.Close() })
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TAKEN", taken.Addr().String())
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) { return name == "race" && experiment.ThisBuild().Race, nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "refuses": refuses},
	})
}

// exits CODE ARGS... runs bench and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if code := exitCode(ts.Exec("bench", args[1:]...)); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// refuses CAUSE ARGS... checks that bench gives exit code 2 and one line with the cause.
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, append([]string{"2"}, args[1:]...))
	if message := ts.ReadFile("stderr"); ts.ReadFile("stdout") != "" || strings.Count(message, "\n") != 1 || !strings.Contains(message, args[0]) {
		ts.Fatalf("want nothing but one line with %q", args[0])
	}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}
