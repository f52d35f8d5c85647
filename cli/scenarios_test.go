package cli_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gclab/result"
)

const killedPlan = `format = 1
collectors = ["g1", "zgc"]
heaps = ["16m", "64m"]
repeat = 2
[[workload]]
name = "ring"
size = 20_000
ops = 50_000
`

func bench(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "bench", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return strings.Join(strings.Fields(string(out)), " ")
}

func load(t *testing.T, path string) *result.Comparison {
	t.Helper()
	c, err := result.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func outcomes(c *result.Comparison) (all []string) {
	for _, r := range c.Runs {
		all = append(all, fmt.Sprint(r.Collector, r.Heap, r.Checksum))
	}
	for _, f := range c.Failures {
		all = append(all, fmt.Sprint(f.Collector, f.Spec.Heap, f.Kind))
	}
	return slices.Sorted(slices.Values(all))
}

func TestAKilledSweepResumesToTheSameResultsAsItsShards(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("plan.toml", []byte(killedPlan), 0o600); err != nil {
		t.Fatal(err)
	}
	killed := exec.CommandContext(t.Context(), "bench", "sweep", "plan.toml")
	progress, err := killed.StderrPipe()
	if err != nil || killed.Start() != nil {
		t.Fatal("cannot start the sweep", err)
	}
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "Run 4 of 8") {
			break
		}
	}
	_, _ = killed.Process.Kill(), killed.Wait() // what it saved is the evidence
	before := load(t, "plan.results")
	saved := len(outcomes(before))
	if out := bench(t, "sweep", "plan.toml"); saved < 3 || !strings.Contains(out, fmt.Sprintf("%d of 8 runs are already", saved)) {
		t.Fatalf("after %d were saved: %s", saved, out)
	}
	bench(t, "sweep", "plan.toml", "--shard", "1/2", "--results", "shards")
	bench(t, "sweep", "plan.toml", "--shard", "2/2", "--results", "shards")
	after := load(t, "plan.results")
	if got, want := outcomes(after), outcomes(load(t, "shards")); len(got) != 8 || len(after.Failures) != 4 || !slices.Equal(got, want) {
		t.Errorf("resumed to %q, and the shards gave %q", got, want)
	}
	if !after.Runs[0].Started.Equal(before.Runs[0].Started) {
		t.Error("a saved run was done again")
	}
}

// A freeze of 1 s in 3 s holds up a third of the operations. A closed loop would see one.
func TestAFreezeCountsAgainstEveryOperationThatItHeldUp(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "frozen.json")
	bench(t, "run", "--workload", "ring", "--size", "10", "--heap", "16m", "--rate", "1000", "--ops", "3000", "--inject", "freeze=1s", "--out", file)
	if latency := load(t, file).Runs[0].Latency; latency.Count != 3000 || latency.P99 < 0.9 {
		t.Errorf("%+v", latency.Summary)
	}
}

func TestAnOverloadedZGCShowsItsStalls(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "overloaded.json")
	out := bench(t, "compare", "--workload", "ring", "--size", "2000", "--ops", "60000", "--heap", "32m",
		"--rate", "1e8", "--repeat", "1", "--inject", "slow-mark=200ms", "--out", file)
	if zgc := load(t, file).Runs[1]; zgc.Stalls.Count == 0 || zgc.Latency.Max < zgc.Stalls.Max/2 {
		t.Errorf("stalls %+v, latency %+v", zgc.Stalls, zgc.Latency.Summary)
	}
	if !strings.Contains(out, "zgc also stalled mutators") || !strings.Contains(out, "under zgc (did not keep up, stalled") {
		t.Error(out)
	}
}
