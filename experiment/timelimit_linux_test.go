package experiment_test

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"example.com/gclab/experiment"
	"example.com/gclab/result"
)

func TestASuspendedRunIsDoneAgainAndOnlyASlowOneTimesOut(t *testing.T) {
	for name, script := range map[string]string{
		"the whole job": `kill -STOP $0; sleep 2; kill -CONT $0`,
		"the run alone": `(sleep 2; kill -CONT $$) & kill -STOP $$`,
	} {
		attempts := 0
		run := experiment.Runner(func(ctx context.Context, _ result.Spec) (*result.Result, error) {
			if attempts++; attempts == 1 {
				_ = exec.Command("sh", "-c", script, strconv.Itoa(os.Getpid())).Run() // the count of attempts shows whether it did
			}
			return &result.Result{}, ctx.Err()
		})
		if _, err := run.Within(time.Second)(t.Context(), result.Spec{}); err != nil || attempts < 2 {
			t.Errorf("with %s suspended: %v after %d attempts", name, err, attempts)
		}
	}
	endless := experiment.Runner(func(ctx context.Context, _ result.Spec) (*result.Result, error) {
		<-ctx.Done()
		return nil, experiment.ErrInterrupted
	})
	if _, err := endless.Within(time.Millisecond)(t.Context(), result.Spec{}); experiment.KindOf(err) != result.TimedOut {
		t.Error(err)
	}
}
