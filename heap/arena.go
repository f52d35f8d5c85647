package heap

import (
	"errors"
	"fmt"
)

// Arena is the address range that holds a collector's objects.
type Arena struct {
	Span
	// Capacity is the most memory in use at once. It is less than the arena's
	// size if the collector keeps spare addresses against fragmentation.
	Capacity Size
	// Memory owns the arena and its side tables.
	Memory *Memory

	// committed is how much of it pre-touching covers, and so of its side tables.
	committed Size
}

// NewArena reserves size bytes of addresses for a heap of the given capacity. Pre-touching commits them all.
func (m *Memory) NewArena(size, capacity, alignment Size) Arena {
	return m.newArena(size, capacity, size, alignment)
}

// NewSparseArena is NewArena for a collector that starts with the lowest addresses, and
// uncommits as much as it uses of the spare ones. Pre-touching commits only its capacity.
func (m *Memory) NewSparseArena(size, capacity, alignment Size) Arena {
	return m.newArena(size, capacity, capacity, alignment)
}

func (m *Memory) newArena(size, capacity, committed, alignment Size) Arena {
	reserve := m.reserve
	if m.Narrow {
		reserve = m.reserveInWindow
	}
	span := reserve(size, alignment)
	m.prepare(span, committed)
	arena := Arena{Span: span, Capacity: capacity, Memory: m, committed: committed}
	if !m.PreTouch && !raceDetector {
		m.cold = append(m.cold, coldArena{span, NewLazyMap[uint32](arena, hugePage)})
	}
	return arena
}

// Format returns how the heap stores references, once its arena has been reserved.
func (m *Memory) Format() Format { return Format{Base: m.base, Narrow: m.Narrow} }

// addressSpace is what programs get on amd64 and arm64.
const addressSpace = 128 * TiB

// reserveInWindow finds addresses that lie inside one Window, and not at its start.
// It suggests each window in turn, and takes whatever the system offers instead if that fits too.
func (m *Memory) reserveInWindow(size, alignment Size) Span {
	alignment = max(alignment, hugePage)
	if m.base != 0 {
		panic(errors.New("a heap with compressed references can have only one arena"))
	}
	if size > Window-alignment {
		panic(fmt.Errorf("an arena of %v is too large for compressed references", size))
	}
	fits := func(s Span) bool {
		m.base = s.Start.AlignDown(Window)
		return s.Start != m.base && s.End <= m.base.Plus(Window)
	}
	for window := Address(Window); window < Address(addressSpace); window = window.Plus(Window) {
		if raceDetector {
			if span := m.reserve(size, alignment); fits(span) {
				return span
			}
			continue
		}
		mapping := mapWith(window.Plus(alignment), size+alignment, 0)
		if span := SpanOf(AddressOf(&mapping[0]).AlignUp(alignment), size); fits(span) {
			m.own(mapping)
			return span
		}
		_ = unmap(mapping) // a refusal only costs address space
	}
	panic(fmt.Errorf("reserving %v of address space: no room that compressed references can reach", size))
}
