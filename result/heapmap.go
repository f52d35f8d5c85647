package result

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// A map is coarse, so that it adds some tens of KiB to a result of any length.
const (
	maxFrames = 96
	maxCells  = 128
	freeCell  = '.'
)

// HeapMap is what lay where in the heap, at evenly spread moments of a run.
type HeapMap struct {
	// Spaces names the letters of the frames, from "a".
	Spaces []string `json:"spaces"`
	Frames []Frame  `json:"frames"`

	// spacing is the least time between two frames.
	spacing Seconds
}

// Frame is the heap at one moment. Its addresses are cut into cells of one size.
type Frame struct {
	At       Seconds   `json:"at_seconds"`
	Used     heap.Size `json:"used_bytes"`
	Live     heap.Size `json:"live_bytes"`
	CellSize heap.Size `json:"cell_bytes"`
	// Spaces has, for each cell, the letter of the space that holds most of it, or a dot.
	Spaces string `json:"spaces"`
	// Liveness has a digit for each cell: how many ninths of it are not known to be dead.
	Liveness string `json:"liveness"`
}

// Cell returns a cell's index in [HeapMap.Spaces] and its live share, unless it is free.
func (f Frame) Cell(i int) (space int, live float64, inUse bool) {
	if i >= len(f.Spaces) || f.Spaces[i] == freeCell {
		return 0, 0, false
	}
	return int(f.Spaces[i] - 'a'), float64(f.Liveness[i]-'0') / 9, true
}

// Add keeps a survey unless the last is too recent. A full map drops every other frame.
func (m *HeapMap) Add(at Seconds, extents []metrics.Extent) {
	if len(m.Frames) == maxFrames {
		for i := range maxFrames / 2 {
			m.Frames[i] = m.Frames[2*i]
		}
		m.Frames, m.spacing = m.Frames[:maxFrames/2], at/(maxFrames/2)
	}
	if len(m.Frames) == 0 || at-m.Frames[len(m.Frames)-1].At >= m.spacing {
		m.Frames = append(m.Frames, m.frame(at, extents))
	}
}

func (m *HeapMap) frame(at Seconds, extents []metrics.Extent) Frame {
	f := Frame{At: at, CellSize: 4 * heap.KiB}
	var top heap.Size
	for _, e := range extents {
		f.Used, f.Live, top = f.Used+e.Used, f.Live+e.Live, max(top, e.Offset+e.Size)
	}
	for top > maxCells*f.CellSize {
		f.CellSize *= 2
	}
	cells := int((top + f.CellSize - 1) / f.CellSize)
	held, live := make([][]heap.Size, len(m.Spaces)), make([]float64, cells)
	for space := range held {
		held[space] = make([]heap.Size, cells)
	}
	for _, e := range extents {
		space := slices.Index(m.Spaces, e.Space)
		for i := e.Offset / f.CellSize; space >= 0 && i*f.CellSize < e.Offset+e.Size; i++ {
			from, end := max(e.Offset, i*f.CellSize), (i+1)*f.CellSize
			held[space][i] += min(end, e.Offset+e.Size) - from
			live[i] += float64(min(end, e.Offset+e.Used).Minus(from)) * float64(e.Live) / float64(max(e.Used, 1))
		}
	}
	letters, digits := bytes.Repeat([]byte{freeCell}, cells), make([]byte, cells)
	for i := range cells {
		var most heap.Size
		for space := range held {
			if held[space][i] > most {
				most, letters[i] = held[space][i], 'a'+byte(space)
			}
		}
		digits[i] = '0' + byte(min(9, 9*live[i]/float64(f.CellSize)+0.5))
	}
	f.Spaces, f.Liveness = string(letters), string(digits)
	return f
}

func (m *HeapMap) check() error {
	unknown := func(letter rune) bool {
		return letter != freeCell && (letter < 'a' || int(letter-'a') >= len(m.Spaces))
	}
	for _, f := range m.Frames {
		if len(m.Frames) > maxFrames || len(f.Spaces) > maxCells || len(f.Spaces) != len(f.Liveness) ||
			f.CellSize == 0 || f.CellSize > heap.TiB || !within(f.At, 0, maxSeconds) ||
			strings.ContainsFunc(f.Spaces, unknown) || strings.Trim(f.Liveness, "0123456789") != "" {
			return errors.New(`"heap_map" has a frame that does not fit it`)
		}
	}
	return nil
}
