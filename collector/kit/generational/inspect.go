package generational

import (
	"errors"

	"example.com/gclab/barrier"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// Survey implements collector.Collector.
func (h *Heap) Survey(extents []metrics.Extent) []metrics.Extent {
	h.mu.Lock()
	defer h.mu.Unlock()
	used := h.oldSpan.Size() - h.old.Free()
	return append(extents,
		metrics.Extent{Space: "old", Size: h.oldSpan.Size(), Used: used, Live: used.Minus(h.full.kept)},
		h.from.Extent("survivor", h.Arena, 0), h.eden.Extent("eden", h.Arena, 0), h.to.Extent("survivor", h.Arena, 0))
}

// CheckObject implements collector.Inspector.
func (h *Heap) CheckObject(object heap.Address) (heap.Span, error) {
	for _, space := range [...]*allocate.Space{&h.eden, h.from, h.to} {
		if space.Contains(object) {
			return space.CheckObject(object)
		}
	}
	extent, err := h.old.CheckObject(object)
	if err != nil {
		return extent, err
	}
	return extent, h.Offsets.Check(object, extent.End)
}

// CheckEdge implements collector.Inspector.
func (h *Heap) CheckEdge(slot heap.Slot, target heap.Address) error {
	if h.oldSpan.Contains(slot.Address()) && !h.oldSpan.Contains(target) && h.Cards.Load(slot.Address()) == barrier.Clean {
		return errors.New("remembered: an old slot points to a young object, but its card is clean")
	}
	return nil
}
