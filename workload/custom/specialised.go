package custom

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// anyPart is a part, whatever path it is compiled for.
type anyPart interface {
	start(model *model, random workload.Random, size heap.Size, shared map[int]mutator.Global) workload.Part
	done() *tally
}

func partOn[P mutator.Path](m mutator.Fast[P]) anyPart { return &part[P]{m: m} }

// specialised returns a part that suits a mutator's heap. Go compiles only the instantiations that are written out.
func specialised(m *mutator.Mutator) anyPart {
	return mutator.Specialise(m, partOn,
		mutator.On(partOn[mutator.NoBarrier]), mutator.On(partOn[mutator.WideNoBarrier]),
		mutator.On(partOn[mutator.CardBarrier]), mutator.On(partOn[mutator.WideCardBarrier]),
		mutator.On(partOn[mutator.CrossingBarrier]), mutator.On(partOn[mutator.WideCrossingBarrier]),
		mutator.On(partOn[mutator.SlotBitBarrier]), mutator.On(partOn[mutator.WideSlotBitBarrier]),
		mutator.On(partOn[mutator.ColourBarrier]), mutator.On(partOn[mutator.ColourStoreBarrier]))
}
