package torture

import (
	"fmt"
	"strconv"
	"sync"

	"go.uber.org/atomic"

	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

type kind int

const (
	node kind = iota
	refArray
	wordArray
	interned
	reference
	// instance is of a loaded class. Its one slot is that class's static field.
	instance
)

const nodeSlots = 3

// object is the model of one object. Go's own collector takes care of the model's garbage.
type object struct {
	kind   kind
	id     uint64
	length int
	size   heap.Size

	// mu makes a change to the object and to its model one step. It is never held across a safepoint.
	mu    sync.Mutex
	slots []*object
	count uint64
	hash  uint32

	strength heap.Strength
	referent *object

	// gone is set once a weak reference to the object has been seen cleared.
	gone atomic.Bool
}

func (o *object) String() string {
	if o == nil {
		return "nil"
	}
	return fmt.Sprintf("%s %d", [...]string{"node", "ref[]", "word[]", "string", "reference", "instance"}[o.kind], o.id)
}

func (o *object) text() string { return "string " + strconv.FormatUint(o.id, 10) }

// MismatchError says that the heap and the model disagree.
type MismatchError struct{ Message string }

func (e *MismatchError) Error() string { return "model: " + e.Message }

// access is one mutator's way of doing to the heap what the model says.
type access struct {
	*run
	m *mutator.Mutator
}

func (a access) failf(format string, args ...any) {
	a.m.Throw(&MismatchError{fmt.Sprintf(format, args...)})
}

// matches reports whether r is, as far as its own words can say, the object that o models.
func (a access) matches(r mutator.Ref, o *object) bool {
	m := a.m
	if r == mutator.Nil || o == nil {
		return r == mutator.Nil && o == nil
	}
	class := m.ClassOf(r)
	if class == nil {
		return false
	}
	switch o.kind {
	case node:
		return class == a.node && m.Word(r, a.id) == o.id
	case refArray:
		return class.Header().Kind() == heap.RefArray && m.Length(r) == o.length && m.IdentityHash(r) == uint32(o.id)
	case wordArray:
		return class.Header() == heap.WordArrayHeader && m.Length(r) == o.length &&
			m.WordElement(r, 0) == o.id && m.WordElement(r, o.length-1) == ^o.id
	case interned:
		return class.Header() == heap.ByteArrayHeader && m.String(r) == o.text()
	case reference:
		_, tag := m.ReferenceFields()
		return class.Header().Kind() == heap.ReferenceKind && m.Word(r, tag) == o.id
	default:
		return class.Name() == o.String()
	}
}

// expect checks that an operation gave the object that the model says.
func (a access) expect(r mutator.Ref, o *object, operation string, on *object) {
	if !a.matches(r, o) {
		a.failf("%s on %v gave %#x, which is not %v", operation, on, uint64(r), o)
	}
	if o != nil && o.gone.Load() {
		a.failf("%s on %v reached %v, to which a weak reference has been cleared", operation, on, o)
	}
}

func (a access) load(r mutator.Ref, o *object, i int) mutator.Ref {
	switch attachment, _ := a.m.ReferenceFields(); o.kind {
	case node:
		return a.m.Load(r, a.fields[i])
	case reference:
		return a.m.Load(r, attachment)
	case instance:
		return a.m.Static(a.m.ClassObject(r), 0)
	default:
		return a.m.LoadElement(r, i)
	}
}

func (a access) store(r mutator.Ref, o *object, i int, value mutator.Ref) {
	switch attachment, _ := a.m.ReferenceFields(); o.kind {
	case node:
		a.m.Store(r, a.fields[i], value)
	case reference:
		a.m.Store(r, attachment, value)
	case instance:
		a.m.SetStatic(a.m.ClassObject(r), 0, value)
	default:
		a.m.StoreElement(r, i, value)
	}
}

// readReferent reads a soft or weak reference, whose model is locked, and notes if it has been cleared.
func (a access) readReferent(r mutator.Ref, o *object) (mutator.Ref, *object) {
	referent := a.m.Referent(r)
	if referent == mutator.Nil {
		a.noteCleared(o.referent)
		o.referent = nil
	}
	a.expect(referent, o.referent, "reading the referent", o)
	return referent, o.referent
}

// noteCleared records that nothing can reach o any more. A finalizer could bring
// it back, and a string could be interned anew, so those prove nothing.
func (a access) noteCleared(o *object) {
	if o != nil && o.kind != interned && !a.hasFinalizers {
		o.gone.Store(true)
	}
}
