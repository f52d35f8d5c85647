package cli

import (
	"errors"
	"time"

	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/metrics/prom"
	"example.com/gclab/result"
)

// subjectOf returns what Prometheus is told of a checked spec before it runs.
func subjectOf(catalog experiment.Catalog, spec result.Spec) prom.Subject {
	design, _ := catalog.Collector(spec.Collector)
	instruments, err := catalog.Instruments(spec)
	if err != nil {
		instruments = &metrics.Counters{} // the run will fail in the same way, and say so
	}
	build := experiment.ThisBuild()
	subject := prom.Subject{
		Collector: spec.Collector, Workload: spec.Workload, Heap: spec.Heap, Instruments: instruments,
		Pauses: design.Pauses, Phases: design.Phases, Spaces: design.Spaces, Causes: design.AllCauses(),
		Failures: []string{string(result.OutOfMemory), string(result.Corruption), string(result.OtherFailure)},
		Build:    map[string]string{"version": build.Version, "revision": build.Revision, "goversion": build.Go},
	}
	for i := range spec.Mutators {
		subject.Threads = append(subject.Threads, result.MutatorName(i))
	}
	return subject
}

// meter passes one run on to Prometheus.
type meter struct {
	series *prom.Series
	open   bool
	run    *prom.Run
}

func (m *meter) Begin(time.Time) { m.run = m.series.Begin(m.open) }

func (m *meter) Event(e metrics.Event) { m.run.Event(e) }

func (m *meter) Latencies(_ result.Seconds, h result.Histogram) { m.run.Latencies(h.Histogram) }

func (m *meter) Sample(s result.Sample) {
	m.run.Update(prom.Totals{
		Elapsed: s.At.Duration(), MutatorCPU: s.MutatorCPU.Duration(), CollectorCPU: s.CollectorCPU.Duration(),
		Operations: s.Operations, Counters: s.Counters, Gauges: s.Gauges,
		Space: func(name string) (committed, used, live heap.Size) {
			return s.Spaces[name].Committed, s.Spaces[name].Used, s.Spaces[name].Live
		},
	})
}

func (m *meter) end(err error) {
	if m.run != nil {
		m.run.End()
	}
	if err != nil && !errors.Is(err, experiment.ErrInterrupted) {
		m.series.Failed(string(experiment.KindOf(err)))
	}
}
