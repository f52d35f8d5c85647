package heap

import "sync/atomic"

// Strength is how firmly a Reference holds its referent.
type Strength uint64

// The strengths, from firm to faint.
const (
	// Strong is a Final reference whose finalizer is due.
	Strong Strength = iota
	// Soft references are cleared when their referents have long been unused, or memory runs out.
	Soft
	// Weak references are cleared when only weaker ones reach the referent.
	Weak
	// Final references have the referent's finalizer run instead of being cleared.
	Final
	// Phantom references are cleared when not even a finalizer can reach the referent.
	Phantom
)

// Reference is an object of kind ReferenceKind. Its referent is its first slot
// and is among its Slots, so code that does not know references keeps the
// referent alive, which is always safe.
type Reference Address

// ReferenceLayout is the layout of every Reference.
func ReferenceLayout() Layout {
	return Layout{
		Name:  "Reference",
		Refs:  []string{"referent", "queue", "next", "attachment"},
		Words: []string{"strength", "lastUse", "tag"},
	}
}

func (r Reference) slots() Slots { return Address(r).Header().SlotsOf(Address(r)) }

func (r Reference) strength() *uint64 { return r.slots().End.Address().Word() }

func (r Reference) lastUse() *uint64 { return r.slots().End.Address().Plus(Word).Word() }

// Referent returns the slot that is not traced like the others.
func (r Reference) Referent() Slot { return r.slots().First }

// HasQueue reports whether anyone wants to hear that the reference was cleared.
func (r Reference) HasQueue() bool { return r.Referent().Next().Target() != 0 }

// Strength returns the reference's strength.
func (r Reference) Strength() Strength { return Strength(atomic.LoadUint64(r.strength())) }

// SetStrength changes it.
func (r Reference) SetStrength(s Strength) { atomic.StoreUint64(r.strength(), uint64(s)) }

// LastUse returns the time of the last collection before the referent was last read.
func (r Reference) LastUse() Milliseconds { return Milliseconds(atomic.LoadUint64(r.lastUse())) }

// Use notes a read of the referent.
func (r Reference) Use(now Milliseconds) {
	if r.LastUse() != now {
		atomic.StoreUint64(r.lastUse(), uint64(now))
	}
}

// Milliseconds is a time since the heap was made, or a difference of two.
type Milliseconds int64
