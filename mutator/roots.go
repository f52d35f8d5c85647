package mutator

import (
	"sync"

	"example.com/gclab/heap"
)

// rootTable holds slots outside the heap. They are wide, and carry colours like any other, so
// a collector can visit them while mutators run. Unused slots are nil.
type rootTable struct {
	mu   sync.Mutex
	all  heap.Slots
	end  heap.Slot // of those ever used
	free []heap.Slot
}

func (t *rootTable) init(config Config) {
	t.all = reserveSlots(config.Memory, config.Handles)
	t.end = t.all.First
	t.free = heap.NewScratch[heap.Slot](config.Memory, config.Handles)[:0]
}

func reserveSlots(memory *heap.Memory, count int) heap.Slots {
	first := heap.Slot(heap.AddressOf(&heap.NewTable[heap.Pointer](memory, count)[0]))
	return heap.Slots{First: first, End: heap.Slots{First: first}.At(count)}
}

func (t *rootTable) used() heap.Slots {
	t.mu.Lock()
	defer t.mu.Unlock()
	return heap.Slots{First: t.all.First, End: t.end}
}

func (t *rootTable) allocate() (slot heap.Slot) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch last := len(t.free) - 1; {
	case last >= 0:
		slot, t.free = t.free[last], t.free[:last]
	case t.end < t.all.End:
		slot, t.end = t.end, t.end.Next()
	default:
		size := t.all.Span().Size()
		panic(thrown{&OutOfMemoryError{Resource: Handles, Requested: heap.Word, Live: size, Capacity: size}})
	}
	return slot
}

func (t *rootTable) release(slot heap.Slot) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.free = append(t.free, slot)
}

// rootChunk is the most slots in one piece of a RootSet.
const rootChunk = 256

// RootSet is the slots of some kind outside the heap, in pieces that workers can
// share out. Slots that are added later are not in it, and hold good pointers.
type RootSet struct{ tables [2]heap.Slots }

// Tables returns the program's own handles, and then the runtime's slots.
func (s RootSet) Tables() [2]heap.Slots { return s.tables }

func pieces(table heap.Slots) int { return (table.Len() + rootChunk - 1) / rootChunk }

// Len returns the number of pieces.
func (s RootSet) Len() int { return pieces(s.tables[0]) + pieces(s.tables[1]) }

// Piece returns piece i.
func (s RootSet) Piece(i int) heap.Slots {
	table := s.tables[0]
	if first := pieces(table); i >= first {
		table, i = s.tables[1], i-first
	}
	return heap.Slots{First: table.At(i * rootChunk), End: min(table.At((i+1)*rootChunk), table.End)}
}

// Pieces is an iterator over all pieces.
func (s RootSet) Pieces(yield func(heap.Slots) bool) {
	for i := range s.Len() {
		if !yield(s.Piece(i)) {
			return
		}
	}
}

// Roots returns the strong roots that are on no stack.
func (w *World) Roots() RootSet {
	return RootSet{[2]heap.Slots{w.globals.used(), w.references.pendingSlots()}}
}

// WeakRoots returns the slots that must follow their objects but not keep them
// alive. A collector that clears one calls WeakRootCleared.
func (w *World) WeakRoots() RootSet {
	return RootSet{[2]heap.Slots{w.weakGlobals.used(), w.housekeeping.watched.used()}}
}
