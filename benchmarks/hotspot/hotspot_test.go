package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

func TestOnlyTheTimedPartOfAJVMCounts(t *testing.T) {
	for name, safepoint := range map[string]string{
		"JDK 11": `[0.095s][info][safepoint] Total time for which application threads were stopped: 0.0163561 seconds, Stopping threads took: 0.0000216 seconds`,
		"JDK 25": `[0.095s][info][safepoint] Safepoint "G1CollectForAllocation", Time since last: 51061401 ns, Reaching safepoint: 21600 ns, At safepoint: 16332437 ns, Leaving safepoint: 2063 ns, Total: 16356100 ns, Threads: 0 runnable, 11 total`,
	} {
		measured, err := readTimedPart([]byte(strings.Join([]string{
			safepoint, "timed part starts",
			"[0.095s][info][gc       ] GC(0) Pause Young (Allocation Failure) 8M->8M(30M) 16.273ms", safepoint,
			"[0.141s][info][gc       ] Allocation Stall (mutator-0) 19.687ms",
			"[0.141s][info][gc       ] Relocation Stall (mutator-0) 0.431ms",
			`[0.150s][info][safepoint] Safepoint "Cleanup", Time since last: 1 ns, Reaching safepoint: 1 ns, At safepoint: 1 ns, Total: 9000000 ns`,
			"timed part ends", safepoint, "checksum bb673566757fc4 after 184200000ns with p99 20000ns and p99.9 1500000ns\n",
		}, "\n")))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, m := range slices.Concat(job{rate: 1}.measures()[:2], job{}.measures()) {
			got = append(got, figure(m.of(sample{measured, heap.MiB})))
		}
		if want := []string{"20.0", "1500", "0.184", "16.4", "16.4", "20.1", "1.00"}; !slices.Equal(got, want) || measured.Checksum != "00bb673566757fc4" {
			t.Errorf("%s: %v with checksum %s, want %v", name, got, measured.Checksum, want)
		}
	}
}

func TestSidesTakeTurnsAndAWrongChecksumFailsOnlyItsCase(t *testing.T) {
	var order strings.Builder
	side := func(name string, figures map[string]result.Seconds) runner {
		return func(_ context.Context, _ design, j job) (sample, error) {
			order.WriteString(name)
			seconds := figures[j.workload]
			measured := &result.Result{Checksum: "1", Seconds: seconds, Events: result.Events{{Kind: metrics.Stall, Duration: seconds.Duration()}}}
			if seconds == 0 {
				measured.Checksum = "2"
			}
			return sample{measured, heap.MiB}, nil
		}
	}
	c := contest{repeats: 3, limit: time.Hour, runners: [sides]runner{
		side("g", map[string]result.Seconds{"trees": 1, "ring": 1, "lru": 1}),
		side("H", map[string]result.Seconds{"trees": 2, "lru": 8}),
	}}
	var out strings.Builder
	board := &scoreboard{out: &out, file: filepath.Join(t.TempDir(), "table.md")}
	err := board.fill(t.Context(), c, designs()[:1], suites()["standard"][:3])
	if err == nil || err.Error() != "1 of 3 cases failed" || order.String() != "gHHggH"+"gH"+"gHHggH" {
		t.Errorf("ran in the order %s, and ended with %v", &order, err)
	}
	saved, _ := os.ReadFile(board.file)
	for _, want := range []string{
		"HotSpot: the checksum is 2", "0.125 [0.125, 0.125]", "0.250 [0.250, 0.250]", "1.00 [1.00, 1.00] ~",
		"0 of 3 cases", "2000 ÷ 10000 ms, the sum of 2 of 3 cases",
	} {
		if !strings.Contains(out.String(), want) || !strings.Contains(string(saved), want) {
			t.Errorf("no %q in\n%s\nor in\n%s", want, &out, saved)
		}
	}
}

func TestZGCHasHugePagesOnlyWhereHotSpotsDoes(t *testing.T) {
	for _, d := range designs() {
		if without := (gclab{}).hugePages(d); without == strings.HasPrefix(d.name, "zgc") || !(gclab{sharedHugePages: true}).hugePages(d) {
			t.Errorf("%s: huge pages are %t without shared ones", d.name, without)
		}
	}
}

func TestBadOptionsNameTheCause(t *testing.T) {
	for args, want := range map[string]string{
		"--suite tuned": `"untuned"`, "--workloads lur": `"lru"`, "--repeat 0": "at least 1", "--max-heap 1m": "raise --max-heap", "g1": "unexpected",
	} {
		if _, err := parseOptions(strings.Fields("--jdks . " + args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", args, err, want)
		}
	}
	if chosen, _ := chooseDesigns(nil, []string{"zgc", "semispace", "g1"}); len(chosen) != 2 {
		t.Errorf("by default it runs %v", chosen)
	}
}

func TestAZeroOnOneSideStillShows(t *testing.T) {
	none, some := []float64{0, 0}, []float64{0, 3}
	for want, values := range map[string][sides][]float64{"0": {none, some}, "∞": {some, none}, absent: {none, none}} {
		if got := (measure{}).compare(values[ours], values[theirs]).ratio; got != want {
			t.Errorf("%v gives %s, want %s", values, got, want)
		}
	}
}

func TestTailsCompareByTheirMedians(t *testing.T) {
	got := measure{tail: true}.compare([]float64{3000, 20, 30}, []float64{60, 50, 70})
	if want := (cell{"0.500", "30.0 ÷ 60.0 µs, over 1 ms in 1 and 0 runs"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
