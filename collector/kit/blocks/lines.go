package blocks

import (
	"bytes"

	"example.com/gclab/heap"
)

const (
	unmarked byte = 0
	marked   byte = 1
)

// Mark keeps the memory of some live objects through the next sweep. Workers may call it
// at the same time, and it is a mark.BatchHook. A large object has only its first line marked.
func (s *Space) Mark(_ int, objects []heap.Address) {
	for _, object := range objects {
		line := s.lines.Locate(object)
		last := line
		if size := object.ObjectSize(); size <= LargestSmall {
			last = s.lines.Locate(object.Plus(size - 1))
		}
		for ; line <= last; line++ {
			// Reading first keeps workers from taking the table's cache lines from each other.
			if line.LoadByte() == unmarked {
				line.StoreByte(marked)
			}
		}
	}
}

// ClearMarks unmarks every line. It is for pauses, with no cursor in use until the next sweep.
func (s *Space) ClearMarks() {
	for i := range s.blocks {
		if state := s.blocks[i].state; state != free && state != largeTail {
			clear(s.lines.Over(s.span(i, 1)))
		}
	}
}

// nextHole removes from rest, which is whole lines, its first hole and all before it. It is empty if there is none.
func (s *Space) nextHole(rest *heap.Span) heap.Span {
	s.takeUntil(rest, unmarked)
	return s.takeUntil(rest, marked)
}

func (s *Space) takeUntil(rest *heap.Span, mark byte) heap.Span {
	if lines := bytes.IndexByte(s.lines.Over(*rest), mark); lines >= 0 {
		return rest.Take(heap.Size(lines) * LineSize)
	}
	return rest.Take(rest.Size())
}
