package result

import (
	"testing"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

func TestAHeapMapShowsSpacesAndStaysSmall(t *testing.T) {
	m := HeapMap{Spaces: []string{"eden", "old"}}
	const cell = 4 * heap.KiB
	extents := []metrics.Extent{
		{Space: "old", Size: 2 * cell, Used: 2 * cell, Live: 2 * cell / 3},
		{Space: "eden", Offset: 3 * cell, Size: 2 * cell, Used: cell, Live: cell},
	}
	for second := range 10_000 {
		m.Add(Seconds(second), extents)
	}
	first, last := m.Frames[0], m.Frames[len(m.Frames)-1]
	if first.Spaces != "bb.aa" || first.Liveness != "33090" || first.Used != 3*cell || m.check() != nil {
		t.Errorf("the first frame is %+v", first)
	}
	if middle := m.Frames[len(m.Frames)/2]; len(m.Frames) > maxFrames || first.At != 0 || last.At < 9700 || !within(middle.At, 4000, 6000) {
		t.Errorf("%d frames, with the middle at %v and the last at %v", len(m.Frames), middle.At, last.At)
	}
	if huge := m.frame(0, []metrics.Extent{{Space: "old", Size: heap.TiB}}); len(huge.Spaces) != maxCells {
		t.Errorf("a large heap has %d cells", len(huge.Spaces))
	}
	for _, wrong := range []Frame{{CellSize: 1, Spaces: "c", Liveness: "0"}, {CellSize: 1, Spaces: "a"}, {Spaces: "a", Liveness: "0"}} {
		if m.Frames = []Frame{wrong}; m.check() == nil {
			t.Errorf("%+v was accepted", wrong)
		}
	}
}
