package barrier

import "example.com/gclab/heap"

// These are the steps that package mutator composes its fast paths of. Each is one comparison,
// since the compiler would turn several into a value and test that again. One may say
// yes where the plan does not ask for a hook: the slow path tests again, exactly.

// TestsLoads reports whether the plan has a LoadBad, which is all that a narrow slot's load can ask.
func (s *State) TestsLoads() bool { return s.LoadBad != 0 }

// BadToLoad reports whether a pointer matches LoadBad.
func (s *State) BadToLoad(p heap.Pointer) bool { return (p+Any)&s.LoadBad != 0 }

// InFlaggedRegion reports whether Regions has an object's flag set. Nil has a flag only if slots are narrow.
func (s *State) InFlaggedRegion(r heap.Ref) bool {
	return (s.Regions.biased + heap.Address(r)/heap.Address(RegionGranule/heap.Word)).PeekByte() != 0
}

// TestsOverwrites reports whether a store must read its slot first.
func (s *State) TestsOverwrites() bool { return s.overwritten != 0 }

// BadToOverwrite reports whether a pointer matches StoreBad.
func (s *State) BadToOverwrite(p heap.Pointer) bool { return (p+Any)&s.overwritten != 0 }

// NearSlotBit reports whether the word of SlotBits for a slot has any bit set. New objects have none.
func (s *State) NearSlotBit(slot heap.Address) bool { return s.SlotBits.Locate(slot).LoadWord() != 0 }

// NearObjectBit is NearSlotBit for ObjectBits.
func (s *State) NearObjectBit(object heap.Ref) bool {
	return s.ObjectBits.Locate(s.Base+heap.Address(object)*heap.Address(heap.Word)).LoadWord() != 0
}

// Crosses reports whether a slot and a value differ in a bit of Crossing.
func (s *State) Crosses(slot heap.Address, value heap.Ref) bool {
	return (slot^heap.Address(value)*heap.Address(heap.Word))&s.crossing != 0
}

// Filtered reports whether the slot's card has a bit of SkipCardsWith. The plan must have a Filter.
func (s *State) Filtered(slot heap.Address) bool {
	return Card((s.Filter.biased+slot/heap.Address(CardSize)).PeekByte())&s.SkipCardsWith != 0
}
