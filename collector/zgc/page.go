package zgc

import (
	"math/bits"

	"go.uber.org/atomic"

	"example.com/gclab/heap"
)

const (
	// granule is the size of a small page, and the unit of all others.
	granule          = 2 * heap.MiB
	smallObjectLimit = granule / 8
	maxMediumPage    = 32 * heap.MiB
)

// sizeClass is a kind of page. A large page holds one object, which never moves.
type sizeClass uint8

const (
	small sizeClass = iota
	medium
	large
)

var classNames = [...]string{"small", "medium", "large"}

// geometry is the size of a medium page in a heap, or zero if it is too small for them.
type geometry heap.Size

func geometryFor(capacity heap.Size) geometry {
	size := min(heap.Size(1)<<(bits.Len64(uint64(capacity/32))-1), maxMediumPage)
	if size <= granule {
		return 0
	}
	return geometry(size)
}

// classify returns the kind and size of the page that holds an object.
func (g geometry) classify(object heap.Size) (sizeClass, heap.Size) {
	switch mediumPage := heap.Size(g); {
	case object <= smallObjectLimit:
		return small, granule
	case object <= mediumPage/8:
		return medium, mediumPage
	default:
		return large, object.AlignUp(granule)
	}
}

type generationID int

const (
	young generationID = iota
	old
)

// age is how many young cycles a page's objects have survived, until they are tenured.
type age uint8

const (
	eden    age = 0
	oldest  age = 14
	tenured age = 15
	ages        = tenured + 1
)

func (a age) generation() generationID { return generationID(a / tenured) }

func (a age) space() string {
	switch a {
	case eden:
		return "eden"
	case tenured:
		return "old"
	default:
		return "survivor"
	}
}

type page struct {
	heap.Span
	class sizeClass
	top   atomic.Uint64
	// moved is how much relocation has copied, which a survey finds in the copies.
	moved atomic.Uint64

	// The rest changes under the allocator's lock.

	age age
	// born is the cycle of its generation in which the page was made or promoted.
	// Until the next Mark Start all its objects count as live, and it is not relocated.
	born uint32
	// dead is how much the last marking found so.
	dead heap.Size
	// position is the page's place in the allocator's list.
	position int
}

func (p *page) used() heap.Span { return heap.Span{Start: p.Start, End: heap.Address(p.top.Load())} }

func (p *page) room() heap.Size {
	if p == nil {
		return 0
	}
	return p.End.Since(heap.Address(p.top.Load()))
}

// allocate takes between least and want bytes from p, which may be nil, or nothing.
// The top only reserves memory: others learn of an object from a slot or a forwarding entry.
func (p *page) allocate(least, want heap.Size) heap.Span {
	for p != nil {
		top := heap.Address(p.top.Load())
		span := heap.SpanOf(top, min(want, p.End.Since(top)))
		if span.Size() < least {
			break
		}
		if p.top.CompareAndSwap(uint64(top), uint64(span.End)) {
			return span
		}
	}
	return heap.Span{}
}

// retract gives back an allocation, if nobody has allocated after it. Otherwise it is garbage.
func (p *page) retract(s heap.Span) { p.top.CompareAndSwap(uint64(s.End), uint64(s.Start)) }
