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

func (t markedTrace) Reached(_ heap.Slot, p heap.Pointer, _ heap.Strength) bool {
	return t.marker.marks.IsLive(p.Address())
}

func (t markedTrace) Revive(slot heap.Slot) { t.marker.tracers[0].Push(slot.Target()) }

func (t markedTrace) Finish() { t.marker.DrainUntil(time.Time{}) }
