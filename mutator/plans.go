package mutator

import (
	"fmt"

	"example.com/gclab/barrier"
	"example.com/gclab/mutator/safepoint"
)

// Collectors call these through their environment.

// SetHooks gives the same hooks to every mutator, present and future, of a collector that attaches nothing.
func (w *World) SetHooks(hooks barrier.Hooks) {
	w.hooks = hooks
	for _, m := range w.mutators {
		m.barrier.Hooks = hooks
	}
}

// SetPlan gives every mutator, present and future, a new plan.
func (w *World) SetPlan(plan barrier.Plan) {
	w.plan = w.declared(plan)
	for _, m := range w.mutators {
		m.barrier.SetPlan(plan)
	}
}

// ChangePlan gives every mutator a new plan by handshake. A mutator that
// starts meanwhile gets it from the start.
func (w *World) ChangePlan(caller *safepoint.Thread, plan barrier.Plan) {
	w.declared(plan)
	w.mu.Lock()
	w.plan = plan
	w.mu.Unlock()
	w.Handshake(caller, func(m *Mutator) { m.barrier.SetPlan(plan) })
}

// declared refuses a plan that specialised code would not follow. While the collector is being built, only its last plan counts.
func (w *World) declared(plan barrier.Plan) barrier.Plan {
	if declared := w.config.Tests; declared != 0 && w.backend != nil && !declared.Serves(plan.Tests()) {
		panic(fmt.Errorf("a plan needs the tests %#b, but Design.Tests is %#b: "+
			"that must have every test of every plan, and every plan must have the tables of those tests", plan.Tests(), declared))
	}
	return plan
}

// isServedBy reports whether code that was compiled for these tests may run in this heap.
func (w *World) isServedBy(tests barrier.Tests) bool {
	needed := w.config.Tests
	if w.config.Memory.Narrow {
		needed |= barrier.Narrow
	}
	return w.config.Tests != 0 && tests.Serves(needed) && tests != askEachTime
}
