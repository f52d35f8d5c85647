package mutator

import (
	"errors"
	"sync"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
)

// Frame is a scope of root slots, from Enter to Leave. Frames nest.
type Frame struct{ base heap.Address }

// Local is a root slot in a frame. It keeps its object alive and follows it when it moves.
type Local struct{ slot heap.Address }

// Enter begins a frame with no slots.
func (m *Mutator) Enter() Frame { return Frame{m.stack.top} }

// Leave ends a frame and all frames entered since. Their slots stop being roots.
func (m *Mutator) Leave(f Frame) { m.leave(askEachTime, f) }

func (m *Mutator) leave(tests barrier.Tests, f Frame) {
	m.reach(tests, f.base, (*Mutator).passWatermark)
	m.stack.top = f.base
}

// Hold adds a slot that holds r to the innermost frame.
func (m *Mutator) Hold(r Ref) Local {
	if invariants {
		r = m.unstamp(r)
	}
	slot := m.stack.top
	if slot == m.stack.end {
		panic(stackOverflow{})
	}
	*slot.Word() = uint64(r)
	m.stack.top += heap.Address(heap.Word)
	return Local{slot}
}

// Get reads a slot of any frame that has not been left.
func (m *Mutator) Get(l Local) Ref { return m.get(askEachTime, l) }

func (m *Mutator) get(tests barrier.Tests, l Local) Ref {
	if invariants {
		m.checkLocal(l)
	}
	m.reach(tests, l.slot, (*Mutator).passWatermark)
	if invariants {
		return m.stamp(Ref(*l.slot.Word()))
	}
	return Ref(*l.slot.Word())
}

// Set writes a slot of any frame that has not been left.
func (m *Mutator) Set(l Local, r Ref) { m.set(askEachTime, l, r) }

func (m *Mutator) set(tests barrier.Tests, l Local, r Ref) {
	if invariants {
		m.checkLocal(l)
		r = m.unstamp(r)
	}
	m.reach(tests, l.slot, (*Mutator).passWatermark)
	*l.slot.Word() = uint64(r)
}

// reach makes the stack from slot upwards the mutator's own.
func (m *Mutator) reach(tests barrier.Tests, slot heap.Address, slow func(*Mutator, heap.Address)) {
	if tests&(barrier.WatermarkTest|askEachTime) != 0 && slot < m.stack.watermark {
		slow(m, slot)
	}
}

// watermarkStep is how much stack is repaired at a time: a few frames.
const watermarkStep = 32 * heap.Word

//go:noinline
func (m *Mutator) passWatermark(slot heap.Address) {
	s := &m.stack
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repairDownTo(&m.barrier, slot-heap.Address(watermarkStep))
	s.watermark = s.staleEnd
}

// Stack holds one mutator's root slots, as plain references.
//
// A collector that changes colours does not visit stacks in its pause. It
// declares them stale, and they are repaired from the top down, by the mutator
// as it needs them and by the collector for the rest:
//
//	bottom       staleEnd           watermark        top
//	  |   stale    |  repaired by     |  the mutator's |
//	  |            |  the collector   |  own           |
//
// The mutator uses slots above its watermark freely. All else is under mu.
type Stack struct {
	top, watermark, end, bottom heap.Address

	slots  []heap.Ref
	format heap.Format
	// unwatched says that the program may not be testing the watermark.
	unwatched bool

	mu          sync.Mutex
	staleEnd    heap.Address
	staleColour heap.Colour
	// scratch is where a stale slot is given its colour for the load barrier.
	scratch heap.Pointer
}

func (s *Stack) init(slots []heap.Ref, format heap.Format) {
	s.slots, s.format, s.bottom = slots, format, heap.AddressOf(&slots[0])
	s.top, s.watermark, s.staleEnd = s.bottom, s.bottom, s.bottom
	s.end = s.bottom.Plus(heap.Size(len(slots)) * heap.Word)
}

func (s *Stack) index(slot heap.Address) int { return int(slot.Since(s.bottom) / heap.Word) }

// Roots is an iterator over the slots in use that are not nil, with their indexes. It is for pauses.
func (s *Stack) Roots(yield func(int, heap.Address) bool) {
	for i, r := range s.slots[:s.index(s.top)] {
		if r != 0 && !yield(i, s.format.Address(r)) {
			return
		}
	}
}

// SetRoot points a slot at where its object has moved. It is for pauses.
func (s *Stack) SetRoot(i int, object heap.Address) { s.slots[i] = s.format.Ref(object) }

// Stale returns how many of the first slots await repair, and the colour that
// they would have in the heap. It is for pauses.
func (s *Stack) Stale() (count int, colour heap.Colour) { return s.index(s.staleEnd), s.staleColour }

// MakeStale declares, in a pause and in constant time, that every slot must
// pass the load barrier as if it had the given colour. The last such
// declaration must have been repaired in full.
func (s *Stack) MakeStale(colour heap.Colour) {
	if s.unwatched {
		panic(errors.New("a design that makes stacks stale must have barrier.WatermarkTest among its Tests"))
	}
	s.watermark, s.staleEnd, s.staleColour = s.top, s.top, colour
}

// RepairSome passes a few stale slots through the load barrier of a collector
// thread, while the mutator runs. It reports whether any remain.
func (s *Stack) RepairSome(b *barrier.State) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repairDownTo(b, s.staleEnd-heap.Address(watermarkStep))
	return s.staleEnd > s.bottom
}

func (s *Stack) repairDownTo(b *barrier.State, lowest heap.Address) {
	scratch := heap.Slot(heap.AddressOf(&s.scratch))
	for s.staleEnd > max(lowest, s.bottom) {
		s.staleEnd -= heap.Address(heap.Word)
		if root := &s.slots[s.index(s.staleEnd)]; *root != 0 {
			scratch.Store(s.format.Address(*root).Coloured(s.staleColour))
			*root = s.format.Ref(b.LoadRoot(scratch))
		}
	}
}
