package zgc

import (
	"bytes"

	"example.com/gclab/heap"
)

// The states of a granule.
const (
	uncommitted byte = iota
	cached           // free, with memory behind it
	taken
)

// granules hands out runs of addresses. There are more addresses than the heap
// has memory, and never more than its capacity is committed.
type granules struct {
	arena  heap.Arena
	states []byte
	// reach is the end of the granules that have ever been committed.
	reach int
	used  heap.Size
}

func newGranules(arena heap.Arena) granules {
	g := granules{arena: arena, states: make([]byte, arena.Size()/granule), reach: int(arena.Capacity / granule)}
	for i := range g.reach {
		g.states[i] = cached
	}
	return g
}

func (g *granules) span(first, count int) heap.Span {
	return heap.SpanOf(g.arena.Start.Plus(heap.Size(first)*granule), heap.Size(count)*granule)
}

// take returns size bytes, or nothing. Single granules come from the bottom and
// runs from the top, so that they seldom get in each other's way.
func (g *granules) take(size heap.Size) heap.Span {
	if g.used+size > g.arena.Capacity {
		return heap.Span{}
	}
	count := int(size / granule)
	first := bytes.IndexByte(g.states, cached)
	if count > 1 {
		if first = bytes.LastIndex(g.states[:g.reach], bytes.Repeat([]byte{cached}, count)); first < 0 {
			first = g.firstFreeRun(count)
		}
	}
	if first < 0 {
		return heap.Span{}
	}
	fresh := 0
	for i := first; i < first+count; i++ {
		if g.states[i] == uncommitted {
			fresh++
		}
		g.states[i] = taken
	}
	for range fresh {
		spare := bytes.IndexByte(g.states, cached)
		g.states[spare] = uncommitted
		g.arena.Memory.Uncommit(g.span(spare, 1))
	}
	g.used, g.reach = g.used+size, max(g.reach, first+count)
	return g.span(first, count)
}

func (g *granules) firstFreeRun(count int) int {
	run := 0
	for i, state := range g.states {
		if run++; state == taken {
			run = 0
		} else if run == count {
			return i + 1 - count
		}
	}
	return -1
}

func (g *granules) give(s heap.Span) {
	first := int(s.Start.Since(g.arena.Start) / granule)
	for i := range int(s.Size() / granule) {
		g.states[first+i] = cached
	}
	g.used -= s.Size()
}
