package mutator

import (
	"sync"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// stringTable holds one string of each content, weakly.
type stringTable struct {
	mu      sync.Mutex
	roots   map[string]heap.Slot
	size    *metrics.Gauge
	cleaned *metrics.Counter
}

func (t *stringTable) init(c *metrics.Counters) {
	t.roots = map[string]heap.Slot{}
	t.size = c.Gauge("interned_strings", "Entries in the string table.")
	t.cleaned = c.Counter("interned_strings_cleaned", "Interned strings that died.")
}

// NewString allocates a string, which is a byte array. It is a safepoint.
func (m *Mutator) NewString(text string) Ref {
	s := m.NewByteArray(len(text))
	m.WriteBytes(s, 0, []byte(text))
	return s
}

// String returns the content of a byte array.
func (m *Mutator) String(s Ref) string {
	return string(m.bytes(s, 0, m.Length(s)))
}

// Intern returns the one string with this content, for as long as that is
// reachable. The program must not change it. It is a safepoint.
func (m *Mutator) Intern(text string) Ref {
	m.Poll()
	if known := m.internedOr(text, Nil, 0); known != Nil {
		return known
	}
	fresh := m.NewString(text)
	return m.internedOr(text, fresh, m.watch(fresh, internedString(text)))
}

// internedOr returns the table's string if it has a live one. Otherwise it enters fresh, unless that is Nil.
func (m *Mutator) internedOr(text string, fresh Ref, root heap.Slot) Ref {
	t := &m.world.strings
	t.mu.Lock()
	defer t.mu.Unlock()
	if known, ok := t.roots[text]; ok {
		if s := m.barrier.LoadWeak(0, known, heap.Phantom); s != 0 {
			return m.ref(s)
		}
	}
	if fresh != Nil {
		t.roots[text] = root
		t.size.Set(uint64(len(t.roots)))
	}
	return fresh
}

type internedString string

func (s internedString) forget(w *World, root heap.Slot) {
	t := &w.strings
	t.mu.Lock()
	defer t.mu.Unlock()
	// The entry may already be a newer string's.
	if t.roots[string(s)] == root {
		delete(t.roots, string(s))
		t.size.Set(uint64(len(t.roots)))
	}
	t.cleaned.Inc()
}
