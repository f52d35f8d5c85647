// Package allocate is what collectors that stop the world do to find memory: a
// pointer to bump, and ever more thorough collections when that fails.
//
// Invariants:
//   - A space is whole objects from its start to its top, once TLABs are retired.
//   - No request that the heap could hold is refused before soft references are cleared.
package allocate

import (
	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Ladder climbs from allocating to a minor collection, a full one, a maximal
// one and out of memory. It starts over if another mutator's pause comes first.
// Each pause satisfies the request itself, so no other mutator can take what it freed.
type Ladder struct {
	Env *collector.Env
	// Try allocates without collecting. If it fails, it says whether Minor could help.
	Try func(m *mutator.Mutator, r mutator.Request) (span heap.Span, minorMayHelp bool)
	// Minor is a cheap collection.
	Minor func(p *collector.Pause, r mutator.Request)
	// Full collects the whole heap. A maximal one clears soft references and leaves no garbage.
	Full func(p *collector.Pause, maximal bool)
	// Usage returns what the last Full found live, and what is free now.
	Usage func() (live, free heap.Size)
}

// Allocate implements that method of mutator.Backend.
func (l *Ladder) Allocate(m *mutator.Mutator, r mutator.Request) (heap.Span, error) {
	if r.Min > l.Env.Config().Heap {
		return heap.Span{}, l.outOfMemory(mutator.HeapSpace, r)
	}
	for {
		span, minorMayHelp := l.Try(m, r)
		if !span.Empty() {
			return span, nil
		}
		if minorMayHelp {
			span, ran := l.afterMinor(m, r)
			if !span.Empty() {
				return span, nil
			}
			if !ran {
				continue
			}
		}
		if span, err := l.afterFull(m, r); err != nil || !span.Empty() {
			return span, err
		}
	}
}

func (l *Ladder) afterMinor(m *mutator.Mutator, r mutator.Request) (span heap.Span, ran bool) {
	ran = l.Env.TryPause(m.Thread(), func(p *collector.Pause) {
		l.Minor(p, r)
		span, _ = l.Try(m, r)
	})
	return span, ran
}

func (l *Ladder) afterFull(m *mutator.Mutator, r mutator.Request) (span heap.Span, err error) {
	exhausted := mutator.HeapSpace
	ran := l.Env.TryPause(m.Thread(), func(p *collector.Pause) {
		l.Full(p, false)
		_, free := l.Usage()
		thrashing := l.Env.Thrashing(free)
		if !thrashing {
			if span, _ = l.Try(m, r); !span.Empty() {
				return
			}
		}
		l.Full(p, true)
		if _, free := l.Usage(); thrashing && l.Env.NearlyFull(free) {
			exhausted = mutator.OverheadLimit
			return
		}
		span, _ = l.Try(m, r)
	})
	if ran && span.Empty() {
		return span, l.outOfMemory(exhausted, r)
	}
	return span, nil
}

func (l *Ladder) outOfMemory(exhausted mutator.Resource, r mutator.Request) error {
	live, _ := l.Usage()
	return &mutator.OutOfMemoryError{Resource: exhausted, Requested: r.Min, Live: live, Capacity: l.Env.Config().Heap}
}
