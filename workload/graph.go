package workload

import "example.com/gclab/mutator"

const walkSteps = 4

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
}

func (b on[P]) graph(node nodeClass, size int, random Random) Part {
	m := b.m
	g := &graph[P]{m: m, nodeClass: node, random: random, size: size, nodes: m.Hold(m.NewRefArray(size))}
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
	at := start
	for step := range walkSteps {
		edge := g.left
		if turns>>step&1 != 0 {
			edge = g.right
		}
		next := m.Load(at, edge)
		if next == mutator.Nil {
			break
		}
		at = next
	}
	reached := m.Word(at, g.value)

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
