package workload

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Trees tests allocation rate: short-lived binary trees beside a long-lived one.
func Trees() Workload {
	return Workload{
		Name:        "trees",
		Summary:     "Allocation rate: short-lived binary trees beside a long-lived one",
		SizeMeaning: "depth of the long-lived tree",
		Defaults:    Params{Size: 21, Ops: 20_000, Mutators: 1, Seed: 1},
		MaxSize:     36,
		Prepare: func(m *mutator.Mutator, depth int) Program {
			node := defineNode(m)
			return func(m *mutator.Mutator, random Random) Part { return specialised(m).trees(node, depth, random) }
		},
	}
}

// nodeClass is a node with two edges and a value.
type nodeClass struct {
	class       *heap.Class
	left, right heap.RefField
	value       heap.WordField
}

func defineNode(m *mutator.Mutator) nodeClass {
	class := m.DefineClass(heap.Layout{Name: "Node", Refs: []string{"left", "right"}, Words: []string{"value"}})
	return nodeClass{class, class.RefField("left"), class.RefField("right"), class.WordField("value")}
}

type trees[P mutator.Path] struct {
	m mutator.Fast[P]
	nodeClass
	random    Random
	longLived mutator.Local
	depth     int
}

func (b on[P]) trees(node nodeClass, depth int, random Random) Part {
	m := b.m
	t := &trees[P]{m: m, nodeClass: node, random: random, depth: depth}
	t.longLived = m.Hold(t.bottomUp(depth, 1))
	return t
}

func (t *trees[P]) Op(i uint64) uint64 {
	depth, value := 4+2*t.random.Below(6), t.random.Next()
	if i%2 == 0 {
		return t.sum(t.topDown(t.node(t.m, value), depth, value), depth)
	}
	return t.sum(t.bottomUp(depth, value), depth)
}

func (t *trees[P]) Finish() uint64 { return t.sum(t.m.Get(t.longLived), t.depth) }

// A JIT compiler inlines one level of a recursion, and Go none. So here a call
// deals with a node and its children, and none is spent on a leaf.

func (t *trees[P]) bottomUp(depth int, value uint64) mutator.Ref {
	m := t.m
	link := func(node, left, right mutator.Ref) mutator.Ref {
		m.Store(node, t.left, left)
		m.Store(node, t.right, right)
		return node
	}
	frame := m.Enter()
	var left, right mutator.Local
	if depth == 1 {
		left = m.Hold(link(t.node(m, 2*value), mutator.Nil, mutator.Nil))
		right = m.Hold(link(t.node(m, 2*value+1), mutator.Nil, mutator.Nil))
	} else {
		left = m.Hold(t.bottomUp(depth-1, 2*value))
		right = m.Hold(t.bottomUp(depth-1, 2*value+1))
	}
	parent := link(t.node(m, value), m.Get(left), m.Get(right))
	m.Leave(frame)
	return parent
}

func (t *trees[P]) node(m mutator.Fast[P], value uint64) mutator.Ref {
	node := m.New(t.class)
	m.SetWord(node, t.value, value)
	return node
}

// topDown gives a node its two subtrees, and returns where it is then.
func (t *trees[P]) topDown(node mutator.Ref, depth int, value uint64) mutator.Ref {
	m := t.m
	frame := m.Enter()
	held := m.Hold(node)
	left := t.node(m, 2*value)
	if depth > 1 {
		left = t.topDown(left, depth-1, 2*value)
	}
	m.Store(m.Get(held), t.left, left)
	right := t.node(m, 2*value+1)
	if depth > 1 {
		right = t.topDown(right, depth-1, 2*value+1)
	}
	node = m.Get(held)
	m.Store(node, t.right, right)
	m.Leave(frame)
	return node
}

// unpolledDepth is that of the largest subtree that is summed with no safepoint, in about a microsecond.
const unpolledDepth = 8

func (t *trees[P]) sum(node mutator.Ref, depth int) uint64 {
	m := t.m
	if depth <= unpolledDepth {
		return t.sumAtOnce(node)
	}
	frame := m.Enter()
	right := m.Hold(m.Load(node, t.right))
	total := m.Word(node, t.value) + t.sum(m.Load(node, t.left), depth-1)
	m.Poll()
	total += t.sum(m.Get(right), depth-1)
	m.Leave(frame)
	return total
}

func (t *trees[P]) sumAtOnce(node mutator.Ref) (total uint64) {
	for m := t.m; node != mutator.Nil; node = m.Load(node, t.right) {
		total += m.Word(node, t.value)
		for left := m.Load(node, t.left); left != mutator.Nil; left = m.Load(left, t.right) {
			total += m.Word(left, t.value)
			if deeper := m.Load(left, t.left); deeper != mutator.Nil {
				total += t.sumAtOnce(deeper)
			}
		}
	}
	return total
}
