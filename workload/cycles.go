package workload

import "example.com/gclab/mutator"

// Cycles tests cyclic garbage: rings of nodes that are dropped without being unlinked.
func Cycles() Workload {
	return Workload{
		Name:        "cycles",
		Summary:     "Cyclic garbage, which reference counts cannot free: rings dropped without unlinking",
		SizeMeaning: "live rings",
		Defaults:    Params{Size: 100_000, Ops: 2_000_000, Mutators: 1, Seed: 1},
		MaxSize:     maxSize,
		Prepare: func(m *mutator.Mutator, size int) Program {
			node := defineNode(m)
			return func(m *mutator.Mutator, random Random) Part { return specialised(m).cycles(node, size, random) }
		},
	}
}

type cycles[P mutator.Path] struct {
	m mutator.Fast[P]
	nodeClass
	random Random
	size   int
	rings  mutator.Local
}

func (b on[P]) cycles(node nodeClass, size int, random Random) Part {
	m := b.m
	c := &cycles[P]{m: m, nodeClass: node, random: random, size: size, rings: m.Hold(m.NewRefArray(size))}
	for slot := range size {
		c.replace(slot)
	}
	return c
}

func (c *cycles[P]) Op(uint64) uint64 {
	slot := c.random.Below(c.size)
	sum := c.sum(slot)
	c.replace(slot)
	return sum
}

func (c *cycles[P]) replace(slot int) {
	m := c.m
	frame := m.Enter()
	first := m.Hold(m.New(c.class))
	m.Store(m.Get(first), c.right, m.Get(first))
	for range 1 + c.random.Below(6) {
		node := m.New(c.class)
		m.SetWord(node, c.value, c.random.Next())
		m.Store(node, c.right, m.Load(m.Get(first), c.right))
		m.Store(m.Get(first), c.right, node)
	}
	m.StoreElement(m.Get(c.rings), slot, m.Get(first))
	m.Leave(frame)
}

func (c *cycles[P]) sum(slot int) (sum uint64) {
	m := c.m
	first := m.LoadElement(m.Get(c.rings), slot)
	for node := m.Load(first, c.right); node != first; node = m.Load(node, c.right) {
		sum += m.Word(node, c.value)
	}
	return sum
}

func (c *cycles[P]) Finish() (sum uint64) {
	for slot := range c.size {
		c.m.Poll()
		sum += c.sum(slot)
	}
	return sum
}
