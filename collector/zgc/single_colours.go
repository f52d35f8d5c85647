package zgc

import "example.com/gclab/heap"

// The colour of a pointer, with one generation:
//
//	15    13     12        11        10      9   7       6       5     0
//	+-------+----------+---------+---------+-------+-------------+-------+
//	|       | remapped | marked1 | marked0 |       | finalizable |       |
//	+-------+----------+---------+---------+-------+-------------+-------+
const (
	// remapped says that the address is not in the current relocation set.
	remapped heap.Colour = 1 << 12
	// marked0 and marked1 take turns to say that the object has been given to the marker.
	marked0 heap.Colour = 1 << 10
	marked1 heap.Colour = 1 << 11
	// onlyFinalizable, beside a mark, says that only a finalizer can reach the
	// object this way. It is never good, so a load makes the object strong.
	onlyFinalizable heap.Colour = 1 << 6
)

// badUnless returns the mask that matches a pointer of any colour but good.
func badUnless(good heap.Colour) heap.Pointer {
	return heap.Pointer((remapped | marked0 | marked1 | onlyFinalizable) &^ good)
}
