package forward_test

import (
	"testing"

	"go.uber.org/goleak"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/epsilon"
	"example.com/gclab/collector/kit/forward"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// buffer bumps through some memory. Meanwhile, if set, runs after Copy has read the header and before it swaps it.
type buffer struct {
	room      heap.Span
	meanwhile func()
}

func (b *buffer) Allocate(size heap.Size) heap.Address {
	if b.meanwhile != nil {
		b.meanwhile()
	}
	if b.room.Size() < size {
		return 0
	}
	return b.room.Take(size).Start
}

func (b *buffer) Retract(room heap.Span) { b.room.Start = room.Start }

// withNode runs a test on one node, with room for two copies, in a heap that never pauses.
func withNode(t *testing.T, test func(h *collectortest.Heap, m *mutator.Mutator, node mutator.Ref, mine, theirs *buffer)) {
	t.Helper()
	h := collectortest.StartUnverified(t, epsilon.Design(), collector.Config{Heap: heap.MiB})
	h.Do(func(m *mutator.Mutator) {
		size := h.Node.Class.Size()
		room := heap.SpanOf(m.Address(m.NewByteArray(int(2*size))).Plus(heap.ArrayBase), 2*size)
		mine := &buffer{room: room.Take(size)}
		test(h, m, h.Node.New(m, 7), mine, &buffer{room: room})
	})
}

func TestAHashMadeDuringTheCopyIsKept(t *testing.T) {
	withNode(t, func(h *collectortest.Heap, m *mutator.Mutator, node mutator.Ref, mine, _ *buffer) {
		var hash uint32
		mine.meanwhile = func() { hash = m.IdentityHash(node) }
		duplicate, won := forward.Copy(m.Address(node), mine)
		h.Expect(won && duplicate != m.Address(node) && forward.Resolve(m.Address(node)) == duplicate, "the object was not copied")
		h.Expect(duplicate.Header().Hash() == hash, "the copy has the hash %d, want %d", duplicate.Header().Hash(), hash)
	})
}

func TestAHashMadeAfterTheCopyGoesIntoIt(t *testing.T) {
	withNode(t, func(h *collectortest.Heap, m *mutator.Mutator, node mutator.Ref, mine, _ *buffer) {
		duplicate, _ := forward.Copy(m.Address(node), mine)
		hash := m.IdentityHash(node)
		h.Expect(duplicate.Header().Hash() == hash && forward.Resolve(m.Address(node)) == duplicate, "the hash missed the copy")
	})
}

func TestTheLoserGivesItsCopyBack(t *testing.T) {
	for _, rivalHasRoom := range []bool{true, false} {
		withNode(t, func(h *collectortest.Heap, m *mutator.Mutator, node mutator.Ref, mine, theirs *buffer) {
			if !rivalHasRoom {
				theirs.room = heap.Span{}
			}
			object, before := m.Address(node), mine.room
			var decided heap.Address
			mine.meanwhile = func() { decided, _ = forward.Copy(object, theirs) }
			current, won := forward.Copy(object, mine)
			h.Expect(!won && current == decided && (current != object) == rivalHasRoom, "the loser has %v and the winner %v", current, decided)
			h.Expect(mine.room == before, "the loser kept its copy")
		})
	}
}

func TestAKeptObjectMovesOnlyOnceReleased(t *testing.T) {
	withNode(t, func(h *collectortest.Heap, m *mutator.Mutator, node mutator.Ref, mine, _ *buffer) {
		object := m.Address(node)
		forward.Keep(object)
		hash := m.IdentityHash(node)
		current, won := forward.Copy(object, mine)
		h.Expect(current == object && !won, "a kept object was copied")
		forward.Release(object)
		current, won = forward.Copy(object, mine)
		h.Expect(current != object && won && current.Header().Hash() == hash, "a released object was not copied with its hash")
	})
}
