package forward_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"

	"go.uber.org/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/forward"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

const (
	racers   = 3
	fromSize = 4 * heap.MiB
	// yieldEvery is how often a copying thread lets the others in, so that races happen on one core too.
	yieldEvery = 16
)

// mover allocates in a from-space. Once that is flagged, its load barrier and one thread of its own copy out of it.
type mover struct {
	collector.Colourless
	*allocate.Contiguous
	regions barrier.RegionTable
	// spare has a buffer for each thread that will copy.
	spare        chan *buffer
	work         []heap.Address
	start, done  chan struct{}
	places       []heap.Address
	copied, kept atomic.Int64
}

func (c *mover) Allocate(m *mutator.Mutator, r mutator.Request) (heap.Span, error) {
	span, _ := c.TryAllocate(m, r)
	return span, nil
}

func (c *mover) Collect(*mutator.Mutator, mutator.Collection) {}

func (c *mover) move(object heap.Address, to *buffer) heap.Address {
	current, won := forward.Copy(object, to)
	if won && current == object {
		c.kept.Inc()
	} else if won {
		c.copied.Inc()
	}
	return current
}

type loadBarrier struct {
	mutator.NoAttachment
	mover *mover
	to    *buffer
}

func (b *loadBarrier) Load(_ *barrier.State, slot heap.Slot, p heap.Pointer) heap.Address {
	if b.to == nil {
		b.to = <-b.mover.spare
	}
	current := b.mover.move(p.Address(), b.to)
	forward.Heal(slot, p, current)
	return current
}

func (c *mover) build(env *collector.Env) collector.Collector {
	arena := env.Memory.NewArena(env.Config().Heap, env.Config().Heap, barrier.RegionGranule)
	c.Contiguous, c.regions = allocate.NewContiguous(env, arena, heap.SpanOf(arena.Start, fromSize)), barrier.NewRegionTable(arena)
	collector.Attach(env, func(*mutator.Mutator) *loadBarrier { return &loadBarrier{mover: c} })
	env.SetPlan(barrier.Plan{Regions: c.regions})
	env.Go("copier", func(w *collector.Worker) {
		w.Await(c.start)
		to := <-c.spare
		for _, object := range c.work {
			c.places = append(c.places, c.move(object, to))
		}
		close(c.done)
	})
	return c
}

// open flags the from-space, and gives each thread this much of the memory above it.
func (c *mover) open(room heap.Size) (buffers []*buffer) {
	for i := range heap.Size(racers + 1) {
		calls := 0
		b := &buffer{room: heap.SpanOf(c.Space.End.Plus(i*room), room), meanwhile: func() {
			if calls++; calls%yieldEvery == 0 {
				runtime.Gosched()
			}
		}}
		buffers = append(buffers, b)
		c.spare <- b
	}
	c.regions.Set(c.Space.Span, true)
	return buffers
}

func TestMutatorsAndACollectorAgreeOnOneCopy(t *testing.T) {
	for _, wide := range []bool{false, true} {
		for _, tight := range []bool{false, true} {
			t.Run(fmt.Sprintf("wide=%t/tight=%t", wide, tight), func(t *testing.T) {
				c := &mover{spare: make(chan *buffer, racers+1), start: make(chan struct{}), done: make(chan struct{})}
				design := collector.Design{Name: "mover", MaxHeap: heap.GiB, Tests: barrier.RegionTest, CompressedRefs: true, New: c.build}
				h := collectortest.StartUnverified(t, design, collector.Config{Heap: 4 * fromSize, WideRefs: wide})
				h.Do(func(m *mutator.Mutator) { c.race(h, m, tight) })
			})
		}
	}
}

// sighting is what one mutator made of one node.
type sighting struct {
	place heap.Address
	hash  uint32
}

func (c *mover) race(h *collectortest.Heap, m *mutator.Mutator, tight bool) {
	const nodes = 20_000
	// Each racer has its own slots, so that none is spared the race by another's healing.
	var arrays [racers]mutator.Local
	for i := range arrays {
		arrays[i] = m.Hold(m.NewRefArray(nodes))
	}
	for i := range nodes {
		node := h.Node.New(m, uint64(i))
		c.work = append(c.work, m.Address(node))
		for _, array := range arrays {
			m.StoreElement(m.Get(array), i, node)
		}
	}
	size := h.Node.Class.Size()
	room := nodes * size
	if tight {
		room /= 2 * (racers + 1)
	}

	var seen [racers][]sighting
	var ready sync.WaitGroup
	ended := []<-chan struct{}{c.done}
	for i, held := range arrays {
		global := m.NewGlobal(m.Get(held))
		ready.Add(1)
		ended = append(ended, h.Go(func(m *mutator.Mutator) {
			array := m.Hold(m.LoadGlobal(global))
			ready.Done()
			h.Await(m, c.start)
			for j := range nodes {
				node := m.LoadElement(m.Get(array), j)
				m.AddWord(node, h.Node.Value, 1)
				seen[i] = append(seen[i], sighting{m.Address(node), m.IdentityHash(node)})
			}
		}))
	}
	m.Block(ready.Wait)
	// The arrays are on stacks by now, where no barrier sees them, so only the nodes move.
	buffers := c.open(room)
	close(c.start)
	h.Await(m, ended...)

	array := m.Address(m.Get(arrays[0]))
	slots := array.Header().SlotsOf(array)
	for i, place := range c.places {
		want := sighting{place, place.Header().Hash()}
		if slices.ContainsFunc(seen[:], func(s []sighting) bool { return s[i] != want }) || forward.Resolve(c.work[i]) != place {
			h.T.Fatalf("node %d has more than one place or hash", i)
		}
		h.Expect(slots.At(i).Target() == place, "the slot of node %d was not healed", i)
		value := *place.Plus(size - heap.Word).Word()
		h.Expect(value == uint64(i+racers), "node %d lost an update", i)
	}
	var taken heap.Size
	for _, b := range buffers {
		taken += room - b.room.Size()
	}
	copied, kept := c.copied.Load(), c.kept.Load()
	h.Expect(copied+kept == nodes && (kept > 0) == tight, "%d were copied and %d kept, of %d", copied, kept, nodes)
	h.Expect(taken == heap.Size(copied)*size, "%d copies take %v", copied, taken)
}
