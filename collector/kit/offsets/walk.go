package offsets

import "example.com/gclab/heap"

// Window is the most memory that one call of Slots should be given.
const Window = 4 * heap.KiB

// SlotBuffer has room for the slots of one Window.
type SlotBuffer [Window / (heap.Word / 2)]heap.Slot

// Slots appends the slots in s that are not nil, walking from an object that
// starts at or before s. It also returns the object that covers s.End, from
// which a walk can go on.
func Slots(found []heap.Slot, s heap.Span, object heap.Address) ([]heap.Slot, heap.Address) {
	for object < s.End {
		header := object.Header()
		if header.Kind() != heap.PrimitiveArray {
			found = header.SlotsOf(object).Within(s).AppendFilled(found)
		}
		next := object.Plus(header.SizeOf(object))
		if next > s.End {
			break
		}
		object = next
	}
	return found, object
}

// MarkedSlots appends the slots in s that are not nil, of the marked objects that
// start below limit. It reads no other object. Of those that start before s,
// only straddler, which may be unmarked or zero, can reach into it.
func MarkedSlots(found []heap.Slot, s heap.Span, straddler, limit heap.Address, marks heap.Bitmap) []heap.Slot {
	if straddler != 0 && straddler < s.Start && marks.IsSet(straddler) {
		found = straddler.Header().SlotsOf(straddler).Within(s).AppendFilled(found)
	}
	rest := heap.Span{Start: s.Start, End: min(s.End, limit)}
	for object := marks.Next(rest); object < rest.End; object = marks.Next(rest) {
		found = object.Header().SlotsOf(object).Within(s).AppendFilled(found)
		rest.Start = object.Plus(heap.Word)
	}
	return found
}
