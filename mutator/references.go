package mutator

import (
	"sync"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/heap"
)

// referenceSupport is the world's side of references: their classes, the clock
// that soft ones age by, and the list through which collectors hand them back.
type referenceSupport struct {
	class, queueClass                       *heap.Class
	referent, queue, next, attachment, head heap.RefField
	tag                                     heap.WordField

	born  time.Time
	clock atomic.Int64

	// pending holds, as roots, the references that await their queues. Whoever
	// takes one off holds mu until it is queued, and does not poll meanwhile.
	mu      sync.Mutex
	pending heap.Slots
}

func (s *referenceSupport) init(w *World) {
	c := w.classes.Lookup(heap.ReferenceClass)
	s.class, s.queueClass = c, w.builtIn(heap.Layout{Name: "ReferenceQueue", Refs: []string{"head"}})
	s.referent, s.queue, s.next, s.attachment = c.RefField("referent"), c.RefField("queue"), c.RefField("next"), c.RefField("attachment")
	s.head, s.tag = s.queueClass.RefField("head"), c.WordField("tag")
	s.born = time.Now()
	// A reference takes six words or more of the heap, so these never run out.
	s.pending = reserveSlots(w.config.Memory, w.config.Handles)
	s.pending.End = s.pending.First
}

func (s *referenceSupport) pendingSlots() heap.Slots {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pending
}

// NewReferenceQueue allocates a queue that cleared references can be put on. It is a safepoint.
func (m *Mutator) NewReferenceQueue() Ref { return m.New(m.world.references.queueClass) }

// NewReference allocates a soft, weak or phantom reference. If queue is not Nil,
// and the reference is still reachable when the collector clears it, it is put
// on that queue. It is a safepoint.
func (m *Mutator) NewReference(strength heap.Strength, referent, queue Ref) Ref {
	if strength != heap.Soft && strength != heap.Weak && strength != heap.Phantom {
		throwf("%w: a reference must be soft, weak or phantom", ErrMisuse)
	}
	if queue != Nil {
		m.expect(queue, m.world.references.queueClass)
	}
	return m.newReference(strength, referent, queue)
}

func (m *Mutator) newReference(strength heap.Strength, referent, queue Ref) Ref {
	s := &m.world.references
	m.world.housekeeping.start(m.world)
	frame := m.Enter()
	heldReferent, heldQueue := m.Hold(referent), m.Hold(queue)
	reference := m.New(s.class)
	m.reference(reference).SetStrength(strength)
	m.reference(reference).Use(m.world.Clock())
	m.Store(reference, s.referent, m.Get(heldReferent))
	m.Store(reference, s.queue, m.Get(heldQueue))
	m.Leave(frame)
	return reference
}

// expect returns the address of an object that must have one of the runtime's classes, in any build.
func (m *Mutator) expect(r Ref, class *heap.Class) heap.Address {
	object := m.object(r)
	if found := object.Header().Class(); found != class.Header().Class() {
		throwf("%w: a %s was used as a %s", ErrMisuse, m.className(found), class.Name())
	}
	return object
}

func (m *Mutator) reference(r Ref) heap.Reference {
	return heap.Reference(m.expect(r, m.world.references.class))
}

// Referent returns what a reference refers to, or Nil if it is cleared or phantom.
func (m *Mutator) Referent(reference Ref) Ref {
	r := m.reference(reference)
	strength := r.Strength()
	if strength == heap.Phantom {
		return Nil
	}
	if strength == heap.Soft {
		r.Use(m.world.Clock())
	}
	return m.ref(m.barrier.LoadWeak(heap.Address(r), r.Referent(), strength))
}

// Cleared reports whether a reference of any strength has been cleared. It keeps nothing alive.
func (m *Mutator) Cleared(reference Ref) bool {
	return m.reference(reference).Referent().Target() == 0
}

// ClearReference clears a reference without queueing it.
func (m *Mutator) ClearReference(reference Ref) {
	r := m.reference(reference)
	m.barrier.StoreWeak(heap.Address(r), r.Referent(), 0)
}

// ReferenceFields returns the two fields that every reference has for the
// program's own use, as a subclass would in Java. The attachment is strong.
func (m *Mutator) ReferenceFields() (attachment heap.RefField, tag heap.WordField) {
	return m.world.references.attachment, m.world.references.tag
}

// PollQueue takes a cleared reference off a queue, or returns Nil.
func (m *Mutator) PollQueue(queue Ref) Ref {
	s := &m.world.references
	m.expect(queue, s.queueClass)
	for {
		// No reference is queued twice, so a head that is still there has the same successor.
		reference := m.Load(queue, s.head)
		if reference == Nil {
			return Nil
		}
		if m.CompareAndSwap(queue, s.head, reference, m.Load(reference, s.next)) {
			m.Store(reference, s.next, Nil)
			return reference
		}
	}
}

// deliverPending moves one pending reference to its queue, and reports whether there was one.
func (m *Mutator) deliverPending() bool {
	s := &m.world.references
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending.Len() == 0 {
		return false
	}
	s.pending.End -= heap.Slot(heap.Word)
	reference := m.ref(m.barrier.LoadRoot(s.pending.End))
	m.barrier.StoreRoot(s.pending.End, 0)
	if m.reference(reference).Strength() == heap.Strong {
		m.world.finalizers.schedule(heap.Slot(m.Word(reference, s.tag)))
		return true
	}
	queue := m.Swap(reference, s.queue, Nil)
	for queued := false; !queued; {
		head := m.Load(queue, s.head)
		m.Store(reference, s.next, head)
		queued = m.CompareAndSwap(queue, s.head, head, reference)
	}
	return true
}

// AddPending is how a collector hands back references, with a good colour: those
// that it has cleared and that have queues, and final ones that it has made strong.
func (w *World) AddPending(references []heap.Pointer) {
	s := &w.references
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range references {
		s.pending.End.Store(p)
		s.pending.End = s.pending.End.Next()
	}
}

// Clock returns the time of the last collection, by which soft references age.
func (w *World) Clock() heap.Milliseconds { return heap.Milliseconds(w.references.clock.Load()) }

// AdvanceClock is for a collector that has finished discovering references.
func (w *World) AdvanceClock() {
	w.references.clock.Store(time.Since(w.references.born).Milliseconds())
}
