package compact

import "example.com/gclab/heap"

const (
	// prefetchedWithHeader is the size of the objects for which a batch's prefetch is enough.
	prefetchedWithHeader = 256
	readAhead            = 4 * heap.KiB
)

// move slides the objects of this worker's areas, in the order of the plan, so
// that each lands on memory whose objects have already left.
func (s *slider) move() {
	for area := s.first; area != nil; area = area.next {
		s.moveArea(area)
		area.Used.End = area.newEnd
	}
	s.flush()
	s.first = nil
}

func (s *slider) moveArea(area *Area) {
	end := area.Used.Start
	s.batches(area.Used, func(batch []heap.Address) {
		for _, object := range batch {
			header := object.Header()
			moved := heap.SpanOf(s.forward(object), header.SizeOf(object))
			if area.Pinned {
				s.offsets.Fill(heap.Span{Start: end, End: object})
				end = moved.End
			} else if moved.Start != object {
				if moved.Size() > prefetchedWithHeader {
					heap.SpanOf(object.Plus(readAhead), min(moved.Size(), readAhead)).Prefetch()
				}
				heap.Move(moved.Start, object, moved.Size())
			}
			s.offsets.Record(moved)
			s.adjust(header.SlotsOf(moved.Start))
		}
	})
	if area.Pinned {
		s.offsets.Fill(heap.Span{Start: end, End: area.Used.End})
	}
}

// adjust has slots, in their final place, pointed at their targets' final places.
func (s *slider) adjust(slots heap.Slots) {
	size := heap.Slot(slots.First.Size())
	for slot := slots.First; slot < slots.End; slot += size {
		r := slot.Ref()
		if s.slots[s.pending], s.entries[s.pending] = slot, s.blocks.Locate(s.format.Object(r)); r != 0 {
			s.pending++
		}
		if s.pending == len(s.slots) {
			s.flush()
		}
	}
}

func (s *slider) flush() {
	heap.Prefetch(s.entries[:s.pending])
	for _, slot := range s.slots[:s.pending] {
		slot.SetTarget(s.forward(s.format.Object(slot.Ref())))
	}
	s.pending = 0
}
