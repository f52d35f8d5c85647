package workload

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// LRU tests old-to-young stores and a very long list: a cache in which half the lookups miss.
func LRU() Workload {
	return Workload{
		Name:        "lru",
		Summary:     "Old-to-young stores and a very long list: an LRU cache with half its lookups missing",
		SizeMeaning: "cache entries",
		Defaults:    Params{Size: 800_000, Ops: 6_000_000, Mutators: 1, Seed: 1},
		MaxSize:     maxSize,
		Prepare: func(m *mutator.Mutator, size int) Program {
			entry := defineEntry(m)
			return func(m *mutator.Mutator, random Random) Part { return specialised(m).lru(entry, size, random) }
		},
	}
}

type entryClass struct {
	class                      *heap.Class
	chain, newer, older, value heap.RefField
	key                        heap.WordField
}

func defineEntry(m *mutator.Mutator) entryClass {
	c := m.DefineClass(heap.Layout{Name: "Entry", Refs: []string{"chain", "newer", "older", "value"}, Words: []string{"key"}})
	return entryClass{c, c.RefField("chain"), c.RefField("newer"), c.RefField("older"), c.RefField("value"), c.WordField("key")}
}

type lru[P mutator.Path] struct {
	m mutator.Fast[P]
	entryClass
	random Random
	size   int
	// head closes the ring of entries, between the newest and the oldest.
	head, buckets mutator.Local
}

func (b on[P]) lru(entry entryClass, size int, random Random) Part {
	m := b.m
	c := &lru[P]{m: m, entryClass: entry, random: random, size: size}
	c.head = m.Hold(m.New(c.class))
	c.buckets = m.Hold(m.NewRefArray(size))
	head := m.Get(c.head)
	m.Store(head, c.older, head)
	m.Store(head, c.newer, head)
	for key := range size {
		c.insert(key)
	}
	return c
}

// bucket divides in 32 bits, as Java does.
func (c *lru[P]) bucket(key int) int { return int(uint32(key) % uint32(c.size)) }

func (c *lru[P]) Op(uint64) uint64 {
	m := c.m
	m.Poll()
	key := c.random.Below(2 * c.size)
	for entry := m.LoadElement(m.Get(c.buckets), c.bucket(key)); entry != mutator.Nil; entry = m.Load(entry, c.chain) {
		if m.Word(entry, c.key) == uint64(key) {
			c.unlink(entry)
			c.linkNewest(entry)
			return digest(m.Plain(), m.Load(entry, c.value))
		}
	}
	c.evictOldest()
	c.insert(key)
	return 1
}

func (c *lru[P]) insert(key int) {
	m := c.m
	frame := m.Enter()
	entry := m.New(c.class)
	m.SetWord(entry, c.key, uint64(key))
	held := m.Hold(entry)
	words := 2 + c.random.Below(31)
	value := payload(m.Plain(), words, c.random.Next())
	entry = m.Get(held)
	m.Leave(frame)

	m.Store(entry, c.value, value)
	buckets, bucket := m.Get(c.buckets), c.bucket(key)
	m.Store(entry, c.chain, m.LoadElement(buckets, bucket))
	m.StoreElement(buckets, bucket, entry)
	c.linkNewest(entry)
}

func (c *lru[P]) linkNewest(entry mutator.Ref) {
	m := c.m
	head := m.Get(c.head)
	newest := m.Load(head, c.older)
	m.Store(entry, c.newer, head)
	m.Store(entry, c.older, newest)
	m.Store(newest, c.newer, entry)
	m.Store(head, c.older, entry)
}

func (c *lru[P]) unlink(entry mutator.Ref) {
	m := c.m
	older, newer := m.Load(entry, c.older), m.Load(entry, c.newer)
	m.Store(older, c.newer, newer)
	m.Store(newer, c.older, older)
}

func (c *lru[P]) evictOldest() {
	m := c.m
	oldest := m.Load(m.Get(c.head), c.newer)
	c.unlink(oldest)
	buckets, bucket := m.Get(c.buckets), c.bucket(int(m.Word(oldest, c.key)))
	if before := m.LoadElement(buckets, bucket); before == oldest {
		m.StoreElement(buckets, bucket, m.Load(oldest, c.chain))
	} else {
		for m.Load(before, c.chain) != oldest {
			before = m.Load(before, c.chain)
		}
		m.Store(before, c.chain, m.Load(oldest, c.chain))
	}
	// A dead entry that still pointed at its neighbours would keep young ones alive.
	m.Store(oldest, c.older, mutator.Nil)
	m.Store(oldest, c.newer, mutator.Nil)
	m.Store(oldest, c.chain, mutator.Nil)
}

func (c *lru[P]) Finish() (sum uint64) {
	m := c.m
	defer m.Leave(m.Enter())
	at := m.Hold(m.Load(m.Get(c.head), c.newer))
	for ; m.Get(at) != m.Get(c.head); m.Poll() {
		entry := m.Get(at)
		sum = sum*31 + m.Word(entry, c.key) + digest(m.Plain(), m.Load(entry, c.value))
		m.Set(at, m.Load(entry, c.newer))
	}
	return sum
}
