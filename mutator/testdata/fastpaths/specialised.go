package fastpaths

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

func load[P mutator.Path](m mutator.Fast[P], object mutator.Ref, f heap.RefField) mutator.Ref {
	return m.Load(object, f)
}

func Load(m mutator.Fast[mutator.NoBarrier], object mutator.Ref, f heap.RefField) mutator.Ref {
	return m.Load(object, f)
}
func Store(m mutator.Fast[mutator.CardBarrier], object mutator.Ref, f heap.RefField, v mutator.Ref) {
	m.Store(object, f, v)
}
func StoreG1(m mutator.Fast[mutator.CrossingBarrier], object mutator.Ref, f heap.RefField, v mutator.Ref) {
	m.Store(object, f, v)
}
func LoadZ(m mutator.Fast[mutator.ColourBarrier], object mutator.Ref, f heap.RefField) mutator.Ref {
	return m.Load(object, f)
}
func LoadE(m mutator.Fast[mutator.NoBarrier], object mutator.Ref, i int) mutator.Ref {
	return m.LoadElement(object, i)
}
