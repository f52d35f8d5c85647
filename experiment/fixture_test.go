package experiment_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

const childArgument = "be-a-child"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == childArgument {
		if err := catalog(childWorkloads()...).RunForParent(context.Background()); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		return
	}
	goleak.VerifyTestMain(m)
}

func catalog(extra ...workload.Workload) experiment.Catalog {
	return experiment.Catalog{
		Collectors: []collector.Design{g1.Design(), zgc.Design(), compressingDesign()},
		Workloads:  append(workload.All(), extra...),
	}
}

func spec(collector, name string, size int, ops uint64, mutators int) result.Spec {
	return result.Spec{Collector: collector, Workload: name, Settings: result.Settings{
		Size: size, Ops: ops, Mutators: mutators, Seed: 7, Heap: 32 * heap.MiB,
	}}
}

// script is a workload made of a test's callbacks, any of which may be nil.
type script struct {
	setUp, finish func(*mutator.Mutator)
	op            func(m *mutator.Mutator, i uint64)
}

func (s script) named(name string) workload.Workload {
	return workload.Workload{Name: name, MaxSize: 1, Prepare: func(*mutator.Mutator, int) workload.Program {
		return func(m *mutator.Mutator, _ workload.Random) workload.Part {
			if s.setUp != nil {
				s.setUp(m)
			}
			return scriptPart{s, m}
		}
	}}
}

func (s script) run(ctx context.Context, observer result.Observer, adjust func(*result.Spec)) (*result.Result, error) {
	described := spec("g1", "script", 1, 1, 1)
	adjust(&described)
	return catalog(s.named("script")).Run(ctx, described, observer)
}

type scriptPart struct {
	script
	m *mutator.Mutator
}

func (p scriptPart) Op(i uint64) uint64 {
	p.m.Poll()
	if p.op != nil {
		p.op(p.m, i)
	}
	return 1
}

func (p scriptPart) Finish() uint64 {
	if p.finish != nil {
		p.finish(p.m)
	}
	return 0
}

func collect(m *mutator.Mutator) { m.Collect(mutator.Full) }

// witness is an observer that counts what it is given.
type witness struct {
	started    time.Time
	last       result.Sample
	events     int
	operations int64
	// onLatencies, if set, is called after each batch.
	onLatencies func()
}

func (w *witness) Begin(started time.Time) { w.started = started }

func (w *witness) Event(metrics.Event) { w.events++ }

func (w *witness) Sample(s result.Sample) { w.last = s }

func (w *witness) Latencies(_ result.Seconds, h result.Histogram) {
	w.operations += h.TotalCount()
	if w.onLatencies != nil {
		w.onLatencies()
	}
}

func (w *witness) mustHaveSeen(t *testing.T, r *result.Result) {
	t.Helper()
	if !w.started.Equal(r.Started) || w.last.At != r.Seconds || w.last.Operations != r.Operations || !maps.Equal(w.last.Counters, r.Counters) {
		t.Errorf("the observer began at %v and ended with %+v, which is not the result's", w.started, w.last)
	}
	if w.events != len(r.Events) || w.operations != int64(r.Operations) || r.Latency.Count != w.operations {
		t.Errorf("the observer saw %d events and %d operations; the result has %d, and %d with %d latencies",
			w.events, w.operations, len(r.Events), r.Operations, r.Latency.Count)
	}
}
