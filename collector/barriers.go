package collector

import (
	"example.com/gclab/barrier"
	"example.com/gclab/mutator"
)

// SetBarriers gives every mutator, present and future, a new plan and the same hooks.
// It is for pauses, and for a collector that is being built.
func (e *Env) SetBarriers(plan barrier.Plan, hooks barrier.Hooks) {
	e.SetPlan(plan)
	e.World.SetHooks(hooks)
}

// SetPlan is SetBarriers for a collector whose hooks stay as they are, or are those that it attaches.
func (e *Env) SetPlan(plan barrier.Plan) { e.World.SetPlan(e.withFaults(plan)) }

// ChangePlan is SetPlan by handshake, with no pause.
func (w *Worker) ChangePlan(plan barrier.Plan) {
	w.stopMeter()
	defer w.startMeter()
	w.env.World.ChangePlan(w.thread, w.env.withFaults(plan))
}

// PerMutator finds a collector's own state in a mutator.
type PerMutator[T mutator.Attachment] struct{}

// Attach gives each mutator, as it starts, what attach returns. That is then
// also its hooks. It is for a collector that is being built.
func Attach[T mutator.Attachment](env *Env, attach func(*mutator.Mutator) T) PerMutator[T] {
	env.World.Attach(func(m *mutator.Mutator) mutator.Attachment { return attach(m) })
	return PerMutator[T]{}
}

// Of returns what was attached to m.
func (PerMutator[T]) Of(m *mutator.Mutator) T { return m.Attachment().(T) }
