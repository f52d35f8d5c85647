// Package fastpaths uses every fast path, for tests to read its machine code.
package fastpaths

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

func Plain(m *mutator.Mutator, class *heap.Class, next heap.RefField, value heap.WordField, n int) {
	frame := m.Enter()
	refs, words := m.Hold(m.NewRefArray(n)), m.Hold(m.NewWordArray(n))
	m.Set(refs, m.NewByteArray(n))
	object := m.New(class)
	m.Store(object, next, m.Load(object, next))
	m.SetWord(object, value, m.Word(object, value))
	m.StoreElement(m.Get(refs), n, m.LoadElement(m.Get(refs), m.Length(m.Get(words))))
	m.SetWordElement(m.Get(words), n, m.WordElement(m.Get(words), 0))
	m.Poll()
	m.Leave(frame)
}

func Specialised[P mutator.Path](m mutator.Fast[P], class *heap.Class, next heap.RefField, value heap.WordField, n int) {
	frame := m.Enter()
	refs, words := m.Hold(m.NewRefArray(n)), m.Hold(m.NewWordArray(n))
	m.Set(refs, m.NewByteArray(n))
	object := m.New(class)
	m.Store(object, next, m.Load(object, next))
	m.SetWord(object, value, m.Word(object, value))
	m.StoreElement(m.Get(refs), n, m.LoadElement(m.Get(refs), m.Length(m.Get(words))))
	m.SetWordElement(m.Get(words), n, m.WordElement(m.Get(words), 0))
	m.Poll()
	m.Leave(frame)
}

const allTests = barrier.LoadTests | barrier.StoreTests | barrier.CardMark

var Instances = []any{
	Specialised[mutator.NoBarrier], Specialised[mutator.WideNoBarrier],
	Specialised[mutator.CardBarrier], Specialised[mutator.WideCardBarrier],
	Specialised[mutator.CrossingBarrier], Specialised[mutator.WideCrossingBarrier],
	Specialised[mutator.SlotBitBarrier], Specialised[mutator.WideSlotBitBarrier],
	Specialised[mutator.ColourBarrier], Specialised[mutator.ColourStoreBarrier],
	Specialised[mutator.AnyBarrier],
	Specialised[[allTests]byte], Specialised[[barrier.Narrow | allTests]byte],
}

func LoadWithNoBarrier(m mutator.Fast[mutator.NoBarrier], object mutator.Ref, f heap.RefField) mutator.Ref {
	return m.Load(object, f)
}

func StoreWithCardBarrier(m mutator.Fast[mutator.CardBarrier], object mutator.Ref, f heap.RefField, value mutator.Ref) {
	m.Store(object, f, value)
}
