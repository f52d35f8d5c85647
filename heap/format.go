package heap

// Ref is a reference as a program holds it: the object's distance in words from
// its heap's base, or zero for nil. A narrow slot holds just that, so a load has nothing to decode.
type Ref uint64

// Window is what a narrow slot can reach. A heap that has them lies inside one
// aligned window, whose start is its base, so a slot's own address says how to decode it.
const Window = Word << 32

// Format is how one heap stores references. The zero Format has wide slots.
type Format struct {
	// Base is the address that Refs count from. No object is there.
	Base Address
	// Narrow slots take four bytes, and have no colour. Wide ones take eight.
	Narrow bool
}

// Ref returns the reference to an object, which may be nil.
func (f Format) Ref(object Address) Ref { return Ref((object &^ f.Base) >> wordBits) }

// Address returns the object of a reference, which may be nil.
func (f Format) Address(r Ref) Address {
	if r == 0 {
		return 0
	}
	return f.Base + Address(r)<<wordBits
}

// Object is Address for a reference that is not nil. It also takes the Ref of a root, which being wide has the base in it already.
func (f Format) Object(r Ref) Address { return f.Base | Address(r)<<wordBits }

// SlotSize returns the size of a reference in the heap.
func (f Format) SlotSize() Size { return f.SlotAt(0).Size() }

// SlotAt returns the slot of the heap that starts at a.
func (f Format) SlotAt(a Address) Slot {
	if f.Narrow {
		return Slot(a) | narrowSlot
	}
	return Slot(a)
}

// RefArrayHeader returns the header of a new array of references.
func (f Format) RefArrayHeader() Header {
	if f.Narrow {
		return NarrowArrayHeader
	}
	return WideArrayHeader
}
