package workload

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// builder makes each workload's parts, compiled for one path.
type builder interface {
	trees(node nodeClass, depth int, random Random) Part
	ring(size int, random Random) Part
	lru(entry entryClass, size int, random Random) Part
	graph(node nodeClass, size int, random Random) Part
	fragment(size int, random Random) Part
	exchange(cell *heap.Class, table mutator.Global, size int, random Random) Part
	references(node nodeClass, size int, random Random) Part
	classes(size int, random Random) Part
	cycles(node nodeClass, size int, random Random) Part
}

// on is the builder for a path. Each workload's file has its method.
type on[P mutator.Path] struct{ m mutator.Fast[P] }

func builderOn[P mutator.Path](m mutator.Fast[P]) builder { return on[P]{m} }

// specialised returns the builder that suits a mutator's heap. Go compiles only the instantiations that are written out.
func specialised(m *mutator.Mutator) builder {
	return mutator.Specialise(m, builderOn,
		mutator.On(builderOn[mutator.NoBarrier]), mutator.On(builderOn[mutator.WideNoBarrier]),
		mutator.On(builderOn[mutator.CardBarrier]), mutator.On(builderOn[mutator.WideCardBarrier]),
		mutator.On(builderOn[mutator.CrossingBarrier]), mutator.On(builderOn[mutator.WideCrossingBarrier]),
		mutator.On(builderOn[mutator.SlotBitBarrier]), mutator.On(builderOn[mutator.WideSlotBitBarrier]),
		mutator.On(builderOn[mutator.ColourBarrier]), mutator.On(builderOn[mutator.ColourStoreBarrier]))
}
