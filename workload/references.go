package workload

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// References puts every reference strength under load. It checks each rule as
// it goes, and its checksum does not depend on when anything is cleared.
func References() Workload {
	return Workload{
		Name:        "references",
		Summary:     "Reference processing: a soft cache, a weak map, phantom clean-up and finalizers",
		SizeMeaning: "entries in the cache, and keys in the map",
		Defaults:    Params{Size: 200_000, Ops: 4_000_000, Mutators: 1, Seed: 1},
		MaxSize:     maxSize,
		Prepare: func(m *mutator.Mutator, size int) Program {
			node := defineNode(m)
			return func(m *mutator.Mutator, random Random) Part { return specialised(m).references(node, size, random) }
		},
	}
}

type references[P mutator.Path] struct {
	m         mutator.Fast[P]
	random    Random
	size      int
	cache     mutator.Local
	weakMap   weakMap[P]
	resources resources[P]
}

func (b on[P]) references(node nodeClass, size int, random Random) Part {
	m := b.m
	r := &references[P]{m: m, random: random, size: size, cache: m.Hold(m.NewRefArray(size))}
	r.weakMap.init(m, node, size, &r.random)
	r.resources.init(m, node)
	return r
}

func (r *references[P]) Op(i uint64) uint64 {
	r.m.Poll()
	slot := r.random.Below(r.size)
	switch r.random.Below(16) {
	case 0:
		return r.resources.openWithPhantom(i, r.random.Next())
	case 1:
		return r.resources.openWithFinalizer(i, r.random.Next())
	case 2, 3, 4:
		return r.weakMap.replaceKey(slot, r.random.Next())
	case 5, 6, 7, 8:
		return r.weakMap.lookUp(slot)
	default:
		return r.cached(slot)
	}
}

// cached returns a value that can be worked out again if the cache has lost it.
func (r *references[P]) cached(key int) uint64 {
	m := r.m
	source := NewRandom(uint64(key))
	words, content := 2+source.Below(127), source.Next()
	if entry := m.LoadElement(m.Get(r.cache), key); entry != mutator.Nil {
		if value := m.Referent(entry); value != mutator.Nil {
			check(m.Plain(), m.WordElement(value, 0) == content, "a soft reference gave another object")
			return digest(m.Plain(), value)
		}
	}
	value := payload(m.Plain(), words, content)
	sum := digest(m.Plain(), value)
	entry := m.NewReference(heap.Soft, value, mutator.Nil)
	m.StoreElement(m.Get(r.cache), key, entry)
	return sum
}

func (r *references[P]) Finish() (sum uint64) {
	r.m.Collect(mutator.Full)
	r.resources.finish()
	for slot := range r.size {
		r.m.Poll()
		sum += r.weakMap.lookUp(slot)
	}
	return sum
}
