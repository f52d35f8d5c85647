package experiment_test

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"example.com/gclab/mutator"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

// planted is far longer than the delays that a busy machine adds of its own.
const planted = 1500 * time.Millisecond

func plantingWorkloads() []workload.Workload {
	once := func(name string, plant func(*mutator.Mutator)) workload.Workload {
		return script{op: func(m *mutator.Mutator, i uint64) {
			if i == 10 {
				plant(m)
			}
		}}.named(name)
	}
	return []workload.Workload{
		once("quiet", func(*mutator.Mutator) {}),
		once("sleepy", func(m *mutator.Mutator) { m.Block(func() { time.Sleep(planted) }) }),
		once("suspended", func(*mutator.Mutator) {
			const script = `kill -STOP $0; sleep $1; kill -CONT $0`
			_ = exec.Command("sh", "-c", script, strconv.Itoa(os.Getpid()), strconv.FormatFloat(planted.Seconds(), 'f', -1, 64)).Start()
		}),
		once("greedy", func(m *mutator.Mutator) {
			for range 100 {
				m.NewByteArray(400_000)
			}
		}),
	}
}

func TestAPlantedDelayComesOutWithItsCause(t *testing.T) {
	for _, test := range []struct {
		workload, fault string
		want            result.Cause
	}{
		{"quiet", "freeze", result.InPause}, {"greedy", "slow-mark", result.InStall},
		{"suspended", "", result.Descheduled}, {"sleepy", "", result.InOperation},
	} {
		t.Run(string(test.want), func(t *testing.T) {
			t.Parallel()
			s := spec("zgc", test.workload, 1, 3000, 1)
			if s.Rate = 1000; test.fault != "" {
				s.Inject = map[string]string{test.fault: planted.String()}
			}
			r, _, err := runChild(t.Context(), t, s, nil)
			if err != nil {
				t.Fatal(err)
			}
			worst, tail := r.Slowest[0], result.NewPool([]*result.Result{r}).Tail(r.Latency.P99)
			if worst.Cause != test.want || worst.Seconds.Duration() < planted/2 || worst.Operations < 500 || tail.Share(test.want) < 0.9 {
				t.Errorf("the worst delay was %+v, and the tail %v", worst, tail)
			}
			if !slices.IsSortedFunc(r.Slowest, func(a, b result.Delay) int { return int(b.Seconds.Duration() - a.Seconds.Duration()) }) {
				t.Errorf("out of order: %v", r.Slowest)
			}
		})
	}
}

func TestARunInAProgramLeavesItsThreadsAlone(t *testing.T) {
	processors := runtime.GOMAXPROCS(0)
	watching := script{op: func(*mutator.Mutator, uint64) {
		if runtime.GOMAXPROCS(0) != processors {
			t.Error("GOMAXPROCS has changed")
		}
	}}
	r, err := watching.run(t.Context(), nil, func(*result.Spec) {})
	if err != nil || r.Placement != result.InProgram || r.Slowest != nil {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestAWarmUpIsInTheChecksumAndInNoFigure(t *testing.T) {
	for _, rate := range []float64{0, 20_000} {
		s := spec("g1", "ring", 1000, 100, 3)
		s.WarmUp, s.Rate = 29_900, rate
		r, err := catalog().Run(t.Context(), s, nil)
		if err != nil || r.Checksum != "f72d884eea3415f6" || r.Operations != 300 || r.Counters["allocated_bytes"] != 300*1040 || rate > 0 && r.Latency.Count != 300 {
			t.Errorf("at rate %v: %+v, %v", rate, r, err)
		}
	}
}
