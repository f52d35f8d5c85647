package workload

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Exchange tests sharing: all mutators swap short lists through one table, so each is read once, by anyone.
func Exchange() Workload {
	return Workload{
		Name:        "exchange",
		Summary:     "Sharing: all mutators swap short lists through one table",
		SizeMeaning: "slots in the shared table",
		Defaults:    Params{Size: 1_000_000, Ops: 4_000_000, Mutators: 2, Seed: 1},
		MaxSize:     maxSize,
		Prepare: func(m *mutator.Mutator, size int) Program {
			cell := m.DefineClass(heap.Layout{Name: "Cell", Refs: []string{"next"}, Words: []string{"value"}})
			table := m.NewGlobal(m.NewRefArray(size))
			return func(m *mutator.Mutator, random Random) Part {
				return specialised(m).exchange(cell, table, size, random)
			}
		},
	}
}

type exchange[P mutator.Path] struct {
	m     mutator.Fast[P]
	cell  *heap.Class
	next  heap.RefField
	value heap.WordField
	size  int
	table mutator.Local
	// Parts are allocated side by side, and each writes its generator all the time.
	_      [64]byte
	random Random
	_      [64]byte
}

func (b on[P]) exchange(cell *heap.Class, table mutator.Global, size int, random Random) Part {
	m := b.m
	return &exchange[P]{
		m: m, random: random, size: size,
		cell: cell, next: cell.RefField("next"), value: cell.WordField("value"),
		table: m.Hold(m.LoadGlobal(table)),
	}
}

func (e *exchange[P]) Op(uint64) uint64 {
	m := e.m
	frame := m.Enter()
	list := m.Hold(mutator.Nil)
	for n := 1 + e.random.Below(8); n > 0; n-- {
		cell := m.New(e.cell)
		m.Store(cell, e.next, m.Get(list))
		m.SetWord(cell, e.value, e.random.Next())
		m.Set(list, cell)
	}
	taken := m.SwapElement(m.Get(e.table), e.random.Below(e.size), m.Get(list))
	m.Leave(frame)
	return e.sum(taken)
}

func (e *exchange[P]) sum(list mutator.Ref) (sum uint64) {
	for m := e.m; list != mutator.Nil; list = m.Load(list, e.next) {
		sum += m.Word(list, e.value)
	}
	return sum
}

func (e *exchange[P]) Finish() (sum uint64) {
	for i := range e.size {
		e.m.Poll()
		sum += e.sum(e.m.SwapElement(e.m.Get(e.table), i, mutator.Nil))
	}
	return sum
}
