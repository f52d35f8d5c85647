package zgc

import (
	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

// The colour of a pointer, below its address:
//
//	15  14  13  12    11  10     9   8     7  6     5   4     3 2   1   0
//	+---------------+---------+---------+--------+----------+-----+---+---+
//	|   remapped    | marked  | marked  | unused |remembered|     | R |   |
//	| 11  10  01  00|  old    | young   |        |          |     |   |   |
//	+---------------+---------+---------+--------+----------+-----+---+---+
//
// A store sets one bit of each group: the one that is good at the time. Each pair
// takes turns at a Mark Start. The remapped bit says, as (old, young), the parity
// of each generation's Relocate Starts, so one test covers both.
//
// A load is bad if the remapped bit is wrong. A store is bad if any bit of the
// value that it overwrites is wrong, so each field takes the slow path once
// after each flip. Everything but a store sets both remembered bits, which no
// turn makes good again.
//
// R is only ever on a stack's stale roots, for which it sends a load to be marked.
const (
	remapped00   heap.Colour = 1 << 12
	anyRemapped              = 0b1111 * remapped00
	markedOld0   heap.Colour = 1 << 10
	anyOldMark               = 0b11 * markedOld0
	markedYoung0 heap.Colour = 1 << 8
	anyYoungMark             = 0b11 * markedYoung0
	remembered0  heap.Colour = 1 << 4
	neverGood                = 0b11 * remembered0
	stackRoot    heap.Colour = 1 << 1

	// The remapped bits that have the parity 0 for each generation.
	evenYoung = 0b0101 * remapped00
	evenOld   = 0b0011 * remapped00
)

// palette is the colours that are good. It changes only in pauses.
type palette struct {
	// currentYoung and currentOld are the two remapped bits of each generation's current parity.
	currentYoung, currentOld       heap.Colour
	oldMark, youngMark, remembered heap.Colour
}

func firstPalette() palette {
	return palette{evenYoung, evenOld, markedOld0, markedYoung0, remembered0}
}

func (p *palette) flipYoungMarking() {
	p.youngMark, p.remembered = p.youngMark^anyYoungMark, p.remembered^neverGood
}

func (p *palette) flipOldMarking() { p.oldMark ^= anyOldMark }

func (p *palette) flipYoungRelocation() { p.currentYoung ^= anyRemapped }

func (p *palette) flipOldRelocation() { p.currentOld ^= anyRemapped }

func (p *palette) remapped() heap.Colour { return p.currentYoung & p.currentOld }

func (p *palette) storeGood() heap.Colour {
	return p.remapped() | p.oldMark | p.youngMark | p.remembered
}

func (p *palette) loadBad() heap.Colour { return anyRemapped&^p.remapped() | stackRoot }

func (p *palette) plan() barrier.Plan {
	return barrier.Plan{
		LoadBad:   heap.Pointer(p.loadBad()),
		StoreBad:  heap.Pointer((anyRemapped | anyOldMark | anyYoungMark | neverGood) &^ p.storeGood()),
		Good:      p.storeGood(),
		NilColour: neverGood,
	}
}

// makeSlotsBad makes the next store into each slot of a private copy take the slow path.
func makeSlotsBad(object heap.Address) {
	slots := object.Header().SlotsOf(object)
	for slot := slots.First; slot < slots.End; slot = slot.Next() {
		slot.Store(slot.Load() | heap.Pointer(neverGood))
	}
}

// makeNilsBad is makeSlotsBad for the nil slots of a shared object.
func makeNilsBad(object heap.Address) {
	slots := object.Header().SlotsOf(object)
	for slot := slots.First; slot < slots.End; slot = slot.Next() {
		if p := slot.Load(); p.Address() == 0 {
			slot.CompareAndSwap(p, heap.Pointer(neverGood))
		}
	}
}
