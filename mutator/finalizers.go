package mutator

import (
	"sync"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// Finalizer runs once for an object that nothing else can reach, on a mutator
// of the runtime's own. It may make the object reachable again. What it throws
// is counted and otherwise ignored, as in Java.
type Finalizer func(m *Mutator, object Ref)

// finalizers keeps each finalizable object's Final reference in a global root.
type finalizers struct {
	started sync.Once
	wake    chan struct{}

	mu     sync.Mutex
	byRoot map[heap.Slot]Finalizer
	due    []heap.Slot
	// idle is closed while no finalizer is due or running.
	idle chan struct{}
	busy bool

	run, threw, elapsed *metrics.Counter
}

func (f *finalizers) init(c *metrics.Counters) {
	f.wake, f.idle, f.byRoot = make(chan struct{}, 1), make(chan struct{}), map[heap.Slot]Finalizer{}
	close(f.idle)
	f.run = c.Counter("finalizers_run", "Finalizers that have run.")
	f.threw = c.Counter("finalizers_failed", "Finalizers that threw.")
	f.elapsed = c.Counter("finalizer_nanoseconds", "Time spent running finalizers.")
}

// SetFinalizer has finalizer run when object has become unreachable. It is a safepoint.
func (m *Mutator) SetFinalizer(object Ref, finalizer Finalizer) {
	m.object(object)
	f := &m.world.finalizers
	f.started.Do(func() { m.world.serve("Finalizer", f.wake, (*Mutator).runDueFinalizers) })
	reference := m.newReference(heap.Final, object, Nil)
	root := m.NewGlobal(reference).slot
	m.SetWord(reference, m.world.references.tag, uint64(root))
	f.mu.Lock()
	defer f.mu.Unlock()
	f.byRoot[root] = finalizer
}

// AwaitFinalizers blocks until no finalizer is due. A finalizer must not call it.
func (m *Mutator) AwaitFinalizers() {
	m.tidy()
	f := &m.world.finalizers
	f.mu.Lock()
	idle := f.idle
	f.mu.Unlock()
	m.await(idle)
}

func (f *finalizers) schedule(root heap.Slot) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.due = append(f.due, root)
	if !f.busy {
		f.busy, f.idle = true, make(chan struct{})
		raise(f.wake)
	}
}

func (f *finalizers) next() (root Global, finalizer Finalizer) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.due) == 0 {
		if f.busy {
			f.busy = false
			close(f.idle)
		}
		return root, nil
	}
	root, f.due = Global{f.due[0]}, f.due[1:]
	finalizer = f.byRoot[root.slot]
	delete(f.byRoot, root.slot)
	return root, finalizer
}

func (m *Mutator) runDueFinalizers() {
	f := &m.world.finalizers
	for root, finalizer := f.next(); finalizer != nil; root, finalizer = f.next() {
		start, frame := time.Now(), m.Enter()
		object := m.Swap(m.LoadGlobal(root), m.world.references.referent, Nil)
		m.FreeGlobal(root)
		if m.Try(func() { finalizer(m, object) }) != nil {
			f.threw.Inc()
		}
		m.Leave(frame)
		f.run.Inc()
		f.elapsed.Add(uint64(time.Since(start)))
		m.Poll()
	}
}
