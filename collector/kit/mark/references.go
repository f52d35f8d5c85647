package mark

import (
	"time"

	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
)

// ProcessReferences settles the references that marking discovered, in a pause,
// once nothing is grey. It is for collectors that have no colours.
func (m *Marker) ProcessReferences() { m.references.Settle(markedTrace{marker: m}) }

// markedTrace is a Marker as reference processing sees it.
type markedTrace struct {
	references.InPause
	marker *Marker
}

func (t markedTrace) Reached(slot heap.Slot, p heap.Pointer, _ heap.Strength) bool {
	object := p.Address()
	if t.marker.copying {
		object = t.marker.copiers[0].follow(slot, object)
	}
	return t.marker.marks.IsLive(object)
}

func (t markedTrace) Revive(slot heap.Slot) {
	if tracer := t.marker.tracers[0]; t.marker.copying {
		tracer.Scan(heap.Slots{First: slot, End: slot.Next()})
	} else {
		tracer.Push(slot.Target())
	}
}

func (t markedTrace) Finish() { t.marker.DrainUntil(time.Time{}) }
