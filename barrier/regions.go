package barrier

import "example.com/gclab/heap"

// RegionGranule is the memory that one flag of a RegionTable covers. A constant keeps the test to one shift.
const RegionGranule = 256 * heap.KiB

// RegionTable flags the parts of an arena whose objects a load must not return unseen, such as a collection set.
type RegionTable struct {
	// biased is where the flag of Ref zero is, or would be.
	biased heap.Address
	base   heap.Address
}

// NewRegionTable reserves a table with no flag set. The arena must be aligned to RegionGranule.
func NewRegionTable(arena heap.Arena) RegionTable {
	format := arena.Memory.Format()
	if format.Narrow {
		arena.Start = format.Base // so that nil has a flag too, and needs no test of its own
	}
	return RegionTable{heap.NewLazyMap[byte](arena, RegionGranule).Locate(format.Base), format.Base}
}

// Set flags the granules that s touches, or takes their flags away. A mutator is sure to see that after a pause or a handshake.
func (t RegionTable) Set(s heap.Span, flagged bool) {
	var flag byte
	if flagged {
		flag = 1
	}
	for a := s.Start.AlignDown(RegionGranule); a < s.End; a = a.Plus(RegionGranule) {
		t.locate(a).StoreByte(flag)
	}
}

// Flagged reports whether an object is in a flagged granule.
func (t RegionTable) Flagged(object heap.Address) bool {
	return object != 0 && t.locate(object).LoadByte() != 0
}

func (t RegionTable) locate(a heap.Address) heap.Address {
	return t.biased + (a-t.base)/heap.Address(RegionGranule)
}
