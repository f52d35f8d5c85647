package blocks

import (
	"errors"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// The spaces that a survey mentions, for Design.Spaces.
const (
	SmallSpace = "blocks"
	LargeSpace = "large"
)

// Survey implements that method of collector.Collector, with an extent for each block in use and each large object.
func (s *Space) Survey(extents []metrics.Extent) []metrics.Extent {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.blocks {
		b, offset := &s.blocks[i], heap.Size(i)*BlockSize
		switch b.state {
		case recyclable, occupied:
			extents = append(extents, metrics.Extent{Space: SmallSpace, Offset: offset, Size: BlockSize, Used: BlockSize - b.unused, Live: b.live})
		case largeHead:
			size := heap.Size(b.run) * BlockSize
			extents = append(extents, metrics.Extent{Space: LargeSpace, Offset: offset, Size: size, Used: size, Live: b.live})
		case free, largeTail:
		}
	}
	return extents
}

// CheckObject implements that method of collector.Inspector.
func (s *Space) CheckObject(object heap.Address) (heap.Span, error) {
	if !s.arena.Contains(object) {
		return heap.Span{}, errors.New("allocated: the address is outside the heap")
	}
	i := int(object.Since(s.arena.Start) / BlockSize)
	switch b, whole := &s.blocks[i], s.span(i, 1); {
	case b.state == occupied:
		return whole, nil
	case b.state == recyclable && *s.lines.At(object) == marked:
		return s.takeUntil(&heap.Span{Start: object.AlignDown(LineSize), End: whole.End}, unmarked), nil
	case b.state == largeHead && object == whole.Start:
		return heap.SpanOf(object, b.live), nil
	case b.state == largeHead || b.state == largeTail:
		return heap.Span{}, errors.New("allocated: the address is inside a large object")
	default:
		return heap.Span{}, errors.New("allocated: the address is in a free line")
	}
}
