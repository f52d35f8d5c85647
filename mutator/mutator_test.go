package mutator_test

import (
	"errors"
	"testing"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
	"example.com/gclab/sched"
)

// bump is a backend that never collects, and notes what it is asked for.
type bump struct {
	world       *mutator.World
	coordinator *safepoint.Coordinator
	arena       heap.Arena
	free        heap.Span
	requests    []mutator.Request
}

func (b *bump) Allocate(_ *mutator.Mutator, r mutator.Request) (heap.Span, error) {
	b.requests = append(b.requests, r)
	return b.free.Take(r.Want), nil
}

func (b *bump) Collect(*mutator.Mutator, mutator.Collection) {}

const (
	stackSlots = 100
	tlabSize   = 64 * heap.KiB
)

var budget = mutator.TLABBudget{Eden: 50 * tlabSize, Largest: heap.MiB}

// newBump returns a backend with a world, whose design declares tests, that it has yet to be connected to.
func newBump(t *testing.T, tests barrier.Tests) *bump {
	memory := &heap.Memory{}
	t.Cleanup(func() { _ = memory.Close() })
	b := &bump{arena: memory.NewArena(32*heap.MiB, 32*heap.MiB, heap.Word), requests: make([]mutator.Request, 0, 1000)}
	b.free, b.coordinator = b.arena.Span, safepoint.NewCoordinator(sched.Guest(1))
	b.world = mutator.NewWorld(mutator.Config{
		Coordinator: b.coordinator, Memory: memory, Counters: &metrics.Counters{}, StackSlots: stackSlots, Handles: 10,
		Tests: tests, Budget: budget,
	})
	return b
}

func (b *bump) run(t *testing.T, name string, program func(*mutator.Mutator)) {
	if err := b.world.Run(name, func(m *mutator.Mutator) error { program(m); return nil }); err != nil {
		t.Error(err)
	}
}

// run runs program on a heap whose TLABs are tlabSize.
func run(t *testing.T, program func(*bump, *mutator.Mutator)) {
	b := newBump(t, 0)
	b.world.SetBackend(b)
	b.run(t, "test", func(m *mutator.Mutator) { program(b, m) })
}

func allocate(m *mutator.Mutator, size heap.Size) { m.NewByteArray(int(size - heap.ArrayBase)) }

func TestFastPathsAllocateNothingOnGosHeap(t *testing.T) {
	run(t, func(_ *bump, m *mutator.Mutator) {
		class := m.DefineClass(heap.Layout{Name: "Cell", Refs: []string{"next"}, Words: []string{"value"}})
		next, value := class.RefField("next"), class.WordField("value")
		allocations := testing.AllocsPerRun(10, func() {
			for range 1000 {
				frame := m.Enter()
				array := m.Hold(m.NewRefArray(4))
				cell := m.New(class)
				m.SetWord(cell, value, m.Word(cell, value)+1)
				m.StoreElement(m.Get(array), 1, cell)
				m.Store(cell, next, m.LoadElement(m.Get(array), 1))
				m.CompareAndSwap(cell, next, cell, m.Swap(cell, next, m.Load(cell, next)))
				m.Poll()
				m.Leave(frame)
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations on Go's heap", allocations)
		}
	})
}

func TestATLABIsKeptUntilLittleWouldBeWasted(t *testing.T) {
	run(t, func(b *bump, m *mutator.Mutator) {
		// The limit starts at 1 KiB and rises by 32 bytes with each allocation outside.
		const left, outside = heap.KiB + 96, 3
		allocate(m, 16)
		allocate(m, tlabSize-left)
		for range outside + 1 {
			allocate(m, 2*heap.KiB)
		}
		for i, r := range b.requests {
			if wantTLAB := i == 0 || i == outside+1; r.TLAB != wantTLAB {
				t.Errorf("request %d is %+v", i, r)
			}
		}
		if len(b.requests) != outside+2 {
			t.Errorf("%d requests, want %d", len(b.requests), outside+2)
		}
	})
}

func TestTLABsFollowEachMutatorsShareOfAllocation(t *testing.T) {
	run(t, func(b *bump, idle *mutator.Mutator) {
		nextTLAB := func(m *mutator.Mutator) heap.Size {
			allocate(m, 16)
			return b.requests[len(b.requests)-1].Want
		}
		var busySize heap.Size
		// Only one mutator runs at a time here, so the world is as good as stopped.
		err := b.world.Run("busy", func(m *mutator.Mutator) error {
			for range 20 {
				allocate(m, 512*heap.KiB)
				b.world.RetireTLABs()
				b.world.ResizeTLABs(budget)
			}
			busySize = nextTLAB(m)
			return nil
		})
		if idleSize := nextTLAB(idle); err != nil || busySize < tlabSize*99/100 || idleSize > 3*heap.KiB {
			t.Errorf("the busy mutator gets %v and the idle one %v (%v)", busySize, idleSize, err)
		}
	})
}

func TestAFullStackIsThrownAndUnwound(t *testing.T) {
	run(t, func(_ *bump, m *mutator.Mutator) {
		for range 2 {
			held := 0
			err := m.Try(func() {
				for ; ; held++ {
					m.Hold(mutator.Nil)
				}
			})
			if !errors.Is(err, mutator.ErrStackOverflow) || held != stackSlots {
				t.Errorf("threw %v after %d slots", err, held)
			}
		}
	})
}
