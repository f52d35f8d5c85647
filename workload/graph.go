package workload

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Graph tests barrier cost and cache-missing traces: it walks and rewires a random graph.
func Graph() Workload {
	return Workload{
		Name:        "graph",
		Summary:     "Barrier cost and cache-missing traces: walks and rewires a random graph",
		SizeMeaning: "nodes",
		Defaults:    Params{Size: 1_500_000, Ops: 10_000_000, Mutators: 1, Seed: 1},
		MaxSize:     maxSize,
		Prepare: func(m *mutator.Mutator, size int) Program {
			node := defineNode(m)
			return func(m *mutator.Mutator, random Random) Part { return specialised(m).graph(node, size, random) }
		},
	}
}

type graph[P mutator.Path] struct {
	m mutator.Fast[P]
	nodeClass
	random Random
	size   int
	nodes  mutator.Local
	edges  [2]heap.RefField
}

func (b on[P]) graph(node nodeClass, size int, random Random) Part {
	m := b.m
	g := &graph[P]{m: m, nodeClass: node, random: random, size: size, edges: [...]heap.RefField{node.left, node.right}, nodes: m.Hold(m.NewRefArray(size))}
	for i := range size {
		node := m.New(g.class)
		m.StoreElement(m.Get(g.nodes), i, node)
		m.SetWord(node, g.value, g.random.Next())
	}
	for i := range size {
		m.Poll()
		node := m.LoadElement(m.Get(g.nodes), i)
		m.Store(node, g.left, g.pick())
		m.Store(node, g.right, g.pick())
	}
	return g
}

func (g *graph[P]) pick() mutator.Ref {
	return g.m.LoadElement(g.m.Get(g.nodes), g.random.Below(g.size))
}

func (g *graph[P]) Op(i uint64) uint64 {
	m := g.m
	slot, turns := g.random.Below(g.size), g.random.Next()
	// Allocating first leaves no safepoint to hold references across.
	fresh := m.New(g.class)
	m.SetWord(fresh, g.value, turns)
	nodes := m.Get(g.nodes)
	start := m.LoadElement(nodes, slot)
	// Four steps, or as far as a nil. A JIT compiler unrolls such a loop, and Go none.
	walk := func(at mutator.Ref) mutator.Ref {
		first := m.Load(at, g.edges[turns&1])
		if first == mutator.Nil {
			return at
		}
		second := m.Load(first, g.edges[turns>>1&1])
		if second == mutator.Nil {
			return first
		}
		third := m.Load(second, g.edges[turns>>2&1])
		if third == mutator.Nil {
			return second
		}
		if fourth := m.Load(third, g.edges[turns>>3&1]); fourth != mutator.Nil {
			return fourth
		}
		return third
	}
	reached := m.Word(walk(start), g.value)

	picked := m.LoadElement(nodes, g.random.Below(g.size))
	if i%4 == 0 {
		m.Store(fresh, g.left, picked)
		m.Store(fresh, g.right, m.LoadElement(nodes, g.random.Below(g.size)))
		m.Store(start, g.right, mutator.Nil)
		m.Store(start, g.left, mutator.Nil)
		m.StoreElement(nodes, slot, fresh)
	} else {
		m.Store(start, g.left, picked)
		m.Store(start, g.right, fresh)
	}
	return reached
}

func (g *graph[P]) Finish() (sum uint64) {
	m := g.m
	for i := range g.size {
		m.Poll()
		node := m.LoadElement(m.Get(g.nodes), i)
		sum += m.Word(node, g.value) + 3*m.Word(m.Load(node, g.left), g.value) + 5*m.Word(m.Load(node, g.right), g.value)
	}
	return sum
}
