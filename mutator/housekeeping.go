package mutator

import (
	"sync"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// housekeeping is what follows a collection outside any pause: queueing
// references, and forgetting the strings and classes that died. A mutator of the
// runtime's own does it, started on first need, and any mutator may help.
type housekeeping struct {
	started sync.Once
	wake    chan struct{}
	// watched are the runtime's own weak roots. Only forget frees them, once they are cleared.
	watched rootTable

	mu      sync.Mutex
	owners  map[heap.Slot]watcher
	cleared []heap.Slot
	elapsed *metrics.Counter
}

// watcher is the owner of a watched root.
type watcher interface {
	// forget is called once the root's object has died.
	forget(w *World, root heap.Slot)
}

func (h *housekeeping) init(config Config) {
	h.wake, h.owners = make(chan struct{}, 1), map[heap.Slot]watcher{}
	h.watched.init(config)
	h.cleared = heap.NewScratch[heap.Slot](config.Memory, config.Handles)[:0]
	h.elapsed = config.Counters.Counter("unloading_nanoseconds", "Time spent unloading classes and cleaning the string table.")
}

func (h *housekeeping) start(w *World) {
	h.started.Do(func() { w.serve("Reference Handler", h.wake, (*Mutator).tidy) })
}

// serve starts a mutator that does work whenever wake is raised.
func (w *World) serve(name string, wake <-chan struct{}, work func(*Mutator)) {
	w.config.Go(func() {
		// It ends when the heap does, unless the runtime's own code throws.
		w.coordinator.Abort(w.Run(name, func(m *Mutator) error {
			for {
				m.await(wake)
				work(m)
			}
		}))
	})
}

func (m *Mutator) await(signal <-chan struct{}) {
	m.Block(func() {
		select {
		case <-signal:
		case <-m.world.coordinator.Context().Done():
		}
	})
}

func raise(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// watch returns a weak root for object, whose death owner will hear of.
func (m *Mutator) watch(object Ref, owner watcher) heap.Slot {
	h := &m.world.housekeeping
	h.start(m.world)
	root := h.watched.allocate()
	m.barrier.StoreWeak(0, root, m.Address(object))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.owners[root] = owner
	return root
}

// WeakRootCleared is how a collector says that it has cleared one of the WeakRoots.
func (w *World) WeakRootCleared(root heap.Slot) {
	if h := &w.housekeeping; h.watched.all.Span().Contains(root.Address()) {
		h.mu.Lock()
		h.cleared = append(h.cleared, root)
		h.mu.Unlock()
	}
}

// WakeHousekeeping is how a collector says that it has added pending references or cleared weak roots.
func (w *World) WakeHousekeeping() { raise(w.housekeeping.wake) }

// tidy does all the housekeeping there is. It is a safepoint.
func (m *Mutator) tidy() {
	for m.deliverPending() {
		m.Poll()
	}
	for m.world.forgetSome() {
		m.Poll()
	}
}

// forgetSome holds the lock throughout, so that whoever finds nothing left knows that all is done.
func (w *World) forgetSome() bool {
	const batch = 16
	h := &w.housekeeping
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.cleared) == 0 {
		return false
	}
	start, kept := time.Now(), max(0, len(h.cleared)-batch)
	for _, root := range h.cleared[kept:] {
		h.owners[root].forget(w, root)
		delete(h.owners, root)
		h.watched.release(root)
	}
	h.cleared = h.cleared[:kept]
	h.elapsed.Add(uint64(time.Since(start)))
	return true
}
