package mutator

import "time"

// Block runs wait in a safe region, where it delays no pause. It is for I/O,
// channels, locks and sleeps; wait must not use the mutator.
func (m *Mutator) Block(wait func()) { m.block(wait, &m.blocked) }

// Stall is for collectors: it is Block for a mutator that is waiting for memory.
func (m *Mutator) Stall(wait func()) { m.block(wait, &m.stalled) }

func (m *Mutator) block(wait func(), total *time.Duration) {
	m.expireRefs()
	m.thread.EnterSafe()
	defer m.thread.LeaveSafe()
	start := time.Now()
	wait()
	*total += time.Since(start)
}

// Waits is the time for which a mutator has been held up. But for Leading, the parts do not overlap.
type Waits struct {
	// Paused is in pauses, but for OffCore, in which the system kept their work from running.
	Paused, OffCore time.Duration
	// Leading is the part of Paused in which the mutator did the pause's work itself.
	Leading time.Duration
	// Stalled is for memory.
	Stalled time.Duration
	// InBarrier is the collector's work that a barrier took on or waited for, beyond the access itself.
	InBarrier time.Duration
	// Blocked is what the program chose to spend inside Block.
	Blocked time.Duration
}

// Waits returns the totals since the mutator started.
func (m *Mutator) Waits() Waits {
	held := m.thread.Held()
	return Waits{Paused: held.Stopped, OffCore: held.OffCore, Leading: held.Leading, Stalled: m.stalled, InBarrier: m.barrier.Delayed, Blocked: m.blocked}
}
