package blocks_test

import (
	"fmt"
	"testing"

	"go.uber.org/goleak"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/kit/blocks"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestConformance(t *testing.T) { collectortest.Run(t, immixDesign()) }

func start(t *testing.T, config collector.Config) (*collectortest.Heap, *immix) {
	t.Helper()
	design := immixDesign()
	var c *immix
	design.New = func(env *collector.Env) collector.Collector {
		c = newImmix(env).(*immix)
		return c
	}
	h := collectortest.StartUnverified(t, design, config)
	return h, c
}

// withSpace runs a test on a space that it marks and sweeps by itself. Its census finds nothing.
func withSpace(t *testing.T, test func(h *collectortest.Heap, c *immix, cursor *blocks.Cursor)) {
	t.Helper()
	h, c := start(t, collector.Config{Heap: heap.MiB})
	cursor := c.NewCursor()
	test(h, c, &cursor)
}

// keepOnly collects the space as if these were its live objects.
func (c *immix) keepOnly(cursor *blocks.Cursor, live ...heap.Span) {
	cursor.Retire()
	c.ClearMarks()
	for _, object := range live {
		object.Fill()
		c.Mark(0, []heap.Address{object.Start})
	}
	c.Sweep(c.marks)
}

func TestSmallObjectsFillHolesAndMediumOnesOverflow(t *testing.T) {
	withSpace(t, func(h *collectortest.Heap, c *immix, cursor *blocks.Cursor) {
		const line = blocks.LineSize
		block := cursor.Allocate(heap.Word, heap.Word).Start
		lines := func(first, count heap.Size) heap.Span { return heap.SpanOf(block.Plus(first*line), count*line) }
		straddler := heap.SpanOf(block.Plus(2*line-heap.Word), 2*heap.Word)
		c.keepOnly(cursor, straddler, lines(6, 1))
		h.Expect(h.Used() == 3*line, "%v is in use", h.Used())
		_, err := c.CheckObject(block)
		h.Expect(err != nil, "an object in a free line passed its check")

		medium := cursor.Allocate(2*line, 4*line)
		h.Expect(medium == heap.SpanOf(block.Plus(blocks.BlockSize), 2*line), "the medium object is at %v", medium)
		for _, want := range []heap.Span{lines(0, 1), lines(3, 3), lines(7, 16)} {
			got := cursor.Allocate(heap.Word, 16*line)
			h.Expect(got == want, "got %v, want the hole %v", got, want)
		}
	})
}

func TestMediumObjectsUseHolesWhenNoBlockIsFree(t *testing.T) {
	withSpace(t, func(h *collectortest.Heap, c *immix, cursor *blocks.Cursor) {
		const size = blocks.BlockSize / 4
		var live []heap.Span
		for object := cursor.Allocate(size, size); !object.Empty(); object = cursor.Allocate(size, size) {
			if object.Start.Since(c.arena.Start)%(2*size) == size {
				live = append(live, object)
			}
		}
		c.keepOnly(cursor, live...)
		before := c.Free()
		h.Expect(cursor.Allocate(2*size, 2*size).Empty() && c.Free() >= before-blocks.BlockSize, "a request that no hole fits used up holes")
		for i := range live {
			h.Expect(!cursor.Allocate(size, size).Empty(), "only %d of %d holes were found", i, len(live))
		}
		h.Expect(cursor.Allocate(heap.Word, heap.Word).Empty() && c.Free() == 0, "a mutator was given the headroom")
		h.Expect(c.NewCopier().Allocate(size) != 0, "a copier was refused the headroom")
	})
}

func TestLargeObjectsAreSweptWhole(t *testing.T) {
	withSpace(t, func(h *collectortest.Heap, c *immix, cursor *blocks.Cursor) {
		const size = 2*blocks.BlockSize + heap.Word
		dead, live := cursor.Allocate(size, size), cursor.Allocate(size, size)
		c.keepOnly(cursor, live)
		h.Expect(h.Used() == 3*blocks.BlockSize, "%v is in use", h.Used())
		for address, sound := range map[heap.Address]bool{live.Start: true, live.Start.Plus(heap.Word): false, dead.Start: false} {
			_, err := c.CheckObject(address)
			h.Expect((err == nil) == sound, "checking %v gave %v", address, err)
		}
		h.Expect(cursor.Allocate(size, size) == dead, "the dead object's blocks were not used again")
	})
}

func TestEveryKindOfReferenceFollowsACopy(t *testing.T) {
	for _, wide := range []bool{false, true} {
		for _, refusals := range []string{"0", "3"} {
			t.Run(fmt.Sprintf("wide=%t/refusals=%s", wide, refusals), func(t *testing.T) {
				h := collectortest.Start(t, immixDesign(), collector.Config{
					Heap: 16 * heap.MiB, Workers: 4, WideRefs: wide, Inject: map[string]string{"evacuation-failure": refusals},
				})
				h.Do(func(m *mutator.Mutator) { followCopies(h, m) })
				copied, stayed := h.Count("copied_bytes"), h.Count("objects_left_in_place")
				h.Expect(copied > 0 && (stayed > 0) == (refusals != "0"), "%d bytes were copied and %d objects stayed", copied, stayed)
			})
		}
	}
}

// followCopies has many arrays share the same nodes, so that workers race for them.
func followCopies(h *collectortest.Heap, m *mutator.Mutator) {
	const nodes, arrays = 2000, 8
	var shared [arrays]mutator.Local
	for i := range shared {
		shared[i] = m.Hold(m.NewRefArray(nodes))
	}
	checks := make([]func(node mutator.Ref) bool, nodes)
	for i := range nodes {
		collectortest.Churn(m, 2*heap.KiB)
		node := h.Node.New(m, uint64(i))
		for _, array := range shared {
			m.StoreElement(m.Get(array), i, node)
		}
		checks[i] = referTo(m, node, i)
	}
	// The first collection finds the holes, and the second empties their blocks.
	m.Collect(mutator.Full)
	before := h.Used()
	m.Collect(mutator.Full)
	h.Expect(h.Used() < before, "copying took the memory in use from %v to %v", before, h.Used())
	for i, check := range checks {
		node := m.LoadElement(m.Get(shared[0]), i)
		h.Expect(m.Word(node, h.Node.Value) == uint64(i) && check(node), "a reference to node %d went astray", i)
		for _, array := range shared {
			h.Expect(m.LoadElement(m.Get(array), i) == node, "node %d has two copies", i)
		}
	}
}

// referTo makes one of four kinds of reference, and returns a test of whether it leads to a node.
func referTo(m *mutator.Mutator, node mutator.Ref, kind int) func(mutator.Ref) bool {
	switch kind % 4 {
	case 0:
		local := m.Hold(node)
		return func(node mutator.Ref) bool { return m.Get(local) == node }
	case 1:
		global := m.NewGlobal(node)
		return func(node mutator.Ref) bool { return m.LoadGlobal(global) == node }
	case 2:
		weak := m.NewWeakGlobal(node)
		return func(node mutator.Ref) bool { return m.LoadWeakGlobal(weak) == node }
	default:
		reference := m.Hold(m.NewReference(heap.Weak, node, mutator.Nil))
		return func(node mutator.Ref) bool { return m.Referent(m.Get(reference)) == node }
	}
}

func TestObjectsRevivedForFinalizersAreCopied(t *testing.T) {
	const length = 200
	h := collectortest.Start(t, immixDesign(), collector.Config{Heap: 8 * heap.MiB})
	h.Do(func(m *mutator.Mutator) {
		list, whole := m.Hold(mutator.Nil), 0
		for value := 1; value <= length; value++ {
			collectortest.Churn(m, 2*heap.KiB)
			h.Node.Push(m, list, uint64(value))
			m.SetFinalizer(m.Get(list), func(m *mutator.Mutator, node mutator.Ref) {
				if h.Node.IsList(m, node, value) {
					whole++
				}
			})
		}
		weak := m.NewWeakGlobal(m.Get(list))
		m.Collect(mutator.Full)
		before := m.Address(m.Get(list))
		m.Set(list, mutator.Nil)
		m.Collect(mutator.Full)
		m.AwaitFinalizers()
		after := m.Address(m.LoadWeakGlobal(weak))
		h.Expect(whole == length && after != before && after != 0, "%d lists were whole, and the head went from %v to %v", whole, before, after)
	})
}

func TestACopyingPauseAllocatesNothingOnGosHeap(t *testing.T) {
	h, c := start(t, collector.Config{Heap: 8 * heap.MiB, Workers: 1})
	h.Do(func(m *mutator.Mutator) {
		h.Node.List(m, 2000, 40)
		c.Env.Pause(m.Thread(), func(p *collector.Pause) {
			allocations := testing.AllocsPerRun(5, func() { c.collect(p, collector.AllocationFailure, false) })
			h.Expect(allocations == 0 && h.Count("copied_bytes") > 0, "%v allocations in a pause", allocations)
		})
	})
}
