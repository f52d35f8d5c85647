package custom

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// A table is an array of references in a root.
type table struct {
	array  mutator.Local
	length int
}

func newTable(m *mutator.Mutator, length int) table {
	return table{m.Hold(newHolder(m, length)), length}
}

// A graph is the long-lived objects. Two tables keep them all alive however they are
// rewired. A holder's even slots lead to data, and its odd slots to other holders.
type graph[P mutator.Path] struct {
	m             mutator.Fast[P]
	random        *workload.Random
	data, holders table
	bytes         heap.Size
}

func newGraph[P mutator.Path](m mutator.Fast[P], model *model, random *workload.Random, size heap.Size) graph[P] {
	objects := int(float64(size) / (model.meanSize() + float64(heap.Word)))
	holders := max(1, int(float64(objects)*model.PointerShare))
	g := graph[P]{m: m, random: random, holders: newTable(m.Plain(), holders), data: newTable(m.Plain(), max(1, objects-holders))}
	g.bytes = sizeOf(g.holders.length) + sizeOf(g.data.length)
	drawLength := func() int {
		_, length := model.drawLength(random.Next())
		g.bytes += sizeOf(length)
		return length
	}
	for i := range g.data.length {
		data := newData(m.Plain(), drawLength(), random.Next())
		m.StoreElement(m.Get(g.data.array), i, data)
	}
	for i := range holders {
		holder := newHolder(m.Plain(), drawLength())
		m.StoreElement(m.Get(g.holders.array), i, holder)
	}
	g.eachEdge(g.rewire)
	return g
}

func (g *graph[P]) eachEdge(visit func(holder mutator.Ref, slot int)) {
	m := g.m
	for i := range g.holders.length {
		m.Poll()
		holder := m.LoadElement(m.Get(g.holders.array), i)
		for slot := range min(holderLength(m.Plain(), holder), fanOut) {
			visit(holder, slot)
		}
	}
}

func (g *graph[P]) anyOf(t table) mutator.Ref {
	return g.m.LoadElement(g.m.Get(t.array), g.random.Below(t.length))
}

// anyEdge is a safepoint.
func (g *graph[P]) anyEdge() (holder mutator.Ref, slot int) {
	g.m.Poll()
	holder = g.anyOf(g.holders)
	return holder, g.random.Below(min(holderLength(g.m.Plain(), holder), fanOut))
}

func (g *graph[P]) rewire(holder mutator.Ref, slot int) {
	g.m.StoreElement(holder, slot, g.anyOf([...]table{g.data, g.holders}[slot%2]))
}

func (g *graph[P]) follow(holder mutator.Ref, slot int) uint64 {
	target := g.m.LoadElement(holder, slot)
	if slot%2 == 0 {
		return digestData(g.m.Plain(), target)
	}
	return uint64(holderLength(g.m.Plain(), target))
}

func (g *graph[P]) digest() (sum uint64) {
	g.eachEdge(func(holder mutator.Ref, slot int) { sum = 31*sum + g.follow(holder, slot) })
	for i := range g.data.length {
		g.m.Poll()
		sum += digestData(g.m.Plain(), g.m.LoadElement(g.m.Get(g.data.array), i))
	}
	return sum
}
