package zgc

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

// thread is what a mutator, or a worker that runs barriers, has to itself.
type thread struct {
	barrier *barrier.State
	// logs hold objects for each generation's marker.
	logs [2]barrier.Log

	healed, relocatedObjects, relocatedBytes *barrier.Tally
}

// newThread counts what the thread's barriers do in the given counters.
func newThread(s *barrier.State, healed, objects, bytes *metrics.Counter) *thread {
	return &thread{barrier: s, healed: s.NewTally(healed), relocatedObjects: s.NewTally(objects), relocatedBytes: s.NewTally(bytes)}
}

func (z *core) attach(m *mutator.Mutator) mutator.Attachment {
	env := z.env
	return z.hooksFor(newThread(m.Barrier(), collector.HealedSlots.In(env), collector.RelocatedObjects.In(env), collector.RelocatedBytes.In(env)))
}

// newWorkerThread counts apart, since what workers do through a barrier is not the mutators' work.
func (z *core) newWorkerThread() *thread {
	s, uncounted := &barrier.State{}, &metrics.Counter{}
	s.Init(heap.Format{}, barrier.NewTotals(&metrics.Counters{}))
	t := newThread(s, uncounted, uncounted, z.copied)
	s.Hooks = z.hooksFor(t)
	return t
}

// log gives an object to a generation's marker.
func (t *thread) log(g *generation, object heap.Address) { t.logs[g.id].Add(g.logged, object) }

// Flush hands over the logs and the tallies.
func (t *thread) Flush() {
	t.logs[young].Flush()
	t.logs[old].Flush()
	t.barrier.FlushTallies()
}
