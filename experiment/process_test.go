package experiment_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/gclab/experiment"
	"example.com/gclab/mutator"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

func childWorkloads() []workload.Workload {
	return append(plantingWorkloads(),
		script{op: func(m *mutator.Mutator, i uint64) {
			if i == 0 {
				fmt.Println("a workload's print")
				collect(m)
			}
		}}.named("chatty"),
		script{setUp: func(*mutator.Mutator) { os.Exit(9) }}.named("dying"),
	)
}

func runChild(ctx context.Context, t *testing.T, s result.Spec, observer result.Observer) (*result.Result, string, error) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	r, err := experiment.Process{Path: self, Args: []string{childArgument}, Output: &output}.Run(ctx, s, observer)
	return r, output.String(), err
}

func TestAChildStreamsAndCanBeInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	w := &witness{onLatencies: interrupt}
	s := spec("g1", "chatty", 1, 0, 1)
	s.Duration, s.Rate = 3600, 5000
	r, output, err := runChild(ctx, t, s, w)
	if !errors.Is(err, experiment.ErrInterrupted) || r == nil || !r.Partial || r.Pauses.Count == 0 {
		t.Fatalf("%+v, %v", r, err)
	}
	if !strings.HasPrefix(output, "a workload's print\n") {
		t.Errorf("the child printed %q", output)
	}
	w.mustHaveSeen(t, r)
}

func TestAChildsFailureKeepsItsKind(t *testing.T) {
	r, _, err := runChild(t.Context(), t, spec("g1", "ring", 100_000, 1, 1), nil)
	if r != nil || experiment.KindOf(err) != result.OutOfMemory || !strings.Contains(err.Error(), "live of 32MiB") {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestAChildThatDiesIsAFailure(t *testing.T) {
	r, _, err := runChild(t.Context(), t, spec("g1", "dying", 1, 1, 1), nil)
	if r != nil || err == nil || !strings.Contains(err.Error(), "exit status 9") {
		t.Errorf("%+v, %v", r, err)
	}
}
