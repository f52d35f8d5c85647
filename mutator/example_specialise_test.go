package mutator_test

import (
	"fmt"

	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// stack is what the rest of the program sees, whatever path it is compiled for.
type stack interface {
	Push(value uint64)
	Pop() uint64
}

// linkedStack is written once. It holds a Fast where plain code would hold a *Mutator.
type linkedStack[P mutator.Path] struct {
	m     mutator.Fast[P]
	top   mutator.Local
	cell  *heap.Class
	next  heap.RefField
	value heap.WordField
}

func newStack[P mutator.Path](m mutator.Fast[P]) stack {
	cell := m.DefineClass(heap.Layout{Name: "Cell", Refs: []string{"next"}, Words: []string{"value"}})
	return &linkedStack[P]{m, m.Hold(mutator.Nil), cell, cell.RefField("next"), cell.WordField("value")}
}

func (s *linkedStack[P]) Push(value uint64) {
	cell := s.m.New(s.cell)
	s.m.SetWord(cell, s.value, value)
	s.m.Store(cell, s.next, s.m.Get(s.top))
	s.m.Set(s.top, cell)
}

func (s *linkedStack[P]) Pop() uint64 {
	cell := s.m.Get(s.top)
	s.m.Set(s.top, s.m.Load(cell, s.next))
	return s.m.Word(cell, s.value)
}

// A workload lists the paths that it wants compiled. Under any other collector it gets the general one.
func ExampleSpecialise() {
	onSmallHeap(func(m *mutator.Mutator) {
		s := mutator.Specialise(m, newStack,
			mutator.On(newStack[mutator.NoBarrier]), mutator.On(newStack[mutator.CardBarrier]), mutator.On(newStack[mutator.CrossingBarrier]))
		s.Push(1)
		s.Push(2)
		m.Collect(mutator.Full)
		fmt.Println(s.Pop(), s.Pop())

		_, specialised := s.(*linkedStack[mutator.NoBarrier])
		fmt.Println("compiled for no barrier:", specialised)
	})
	// Output:
	// 2 1
	// compiled for no barrier: true
}
