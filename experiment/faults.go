package experiment

import (
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/mutator"
)

// freezeDelay is how far into the timed part an injected freeze comes.
const freezeDelay = time.Second

// injectFaults has the last mutator set up the faults of the timed part, and returns what ends them.
func (r *run) injectFaults(m *mutator.Mutator, i int) (end func()) {
	if i != r.spec.Mutators-1 {
		return func() {}
	}
	config := configOf(r.spec.Settings)
	m.Thread().PollLate(collector.LatePoll.Injected(config))
	cancelFreeze := func() bool { return false }
	if length := collector.Freeze.Injected(config); length > 0 {
		cancelFreeze = time.AfterFunc(freezeDelay, func() { r.heap.Freeze(length) }).Stop
	}
	return func() {
		m.Thread().PollLate(0)
		cancelFreeze()
	}
}
