package mutator_test

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"example.com/gclab/barrier"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/mutator/safepoint"
)

// listener is an attachment that notes what it hears.
type listener struct {
	mutator.NoAttachment
	heard    []string
	onDetach func()
}

func (l *listener) hear(event string) { l.heard = append(l.heard, event) }

func (l *listener) AfterStore(*barrier.State, heap.Slot, heap.Address) { l.hear("store") }
func (l *listener) Flush()                                             { l.hear("flush") }
func (l *listener) Retire()                                            { l.hear("retire") }
func (l *listener) Detach()                                            { l.hear("detach"); l.onDetach() }

func (l *listener) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(l.heard, want) {
		t.Errorf("the attachment heard %q, want %q", l.heard, want)
	}
}

// listen returns a backend whose mutators each get a listener, by name.
func listen(t *testing.T) (*bump, map[string]*listener) {
	b, listeners := newBump(t, 0), map[string]*listener{}
	b.world.Attach(func(m *mutator.Mutator) mutator.Attachment {
		listeners[m.Name()] = &listener{heard: []string{"attach"}, onDetach: func() {}}
		return listeners[m.Name()]
	})
	b.world.SetPlan(barrier.Plan{AfterEveryStore: true})
	b.world.SetBackend(b)
	return b, listeners
}

func TestEachMutatorsAttachmentHearsOfItsOwnLife(t *testing.T) {
	b, listeners := listen(t)
	b.run(t, "long", func(long *mutator.Mutator) {
		b.run(t, "short", func(m *mutator.Mutator) { m.StoreElement(m.NewRefArray(1), 0, mutator.Nil) })
		if long.Attachment() != listeners["long"] {
			t.Errorf("the mutator has the attachment %v", long.Attachment())
		}
		// Only one mutator runs at a time here, so the world is as good as stopped.
		b.world.FlushBarriers()
		b.world.RetireTLABs()
		listeners["long"].expect(t, "attach", "flush", "retire")
	})
	listeners["short"].expect(t, "attach", "store", "retire", "flush", "detach")
	listeners["long"].expect(t, "attach", "flush", "retire", "retire", "flush", "detach")
}

func TestAMutatorThatThrowsIsDetached(t *testing.T) {
	b, listeners := listen(t)
	thrown := errors.New("thrown")
	if err := b.world.Run("test", func(m *mutator.Mutator) error { m.Throw(thrown); return nil }); !errors.Is(err, thrown) {
		t.Errorf("it ended with %v", err)
	}
	listeners["test"].expect(t, "attach", "retire", "flush", "detach")
}

func TestAHandshakeLeavesOutAMutatorThatEndsMeanwhile(t *testing.T) {
	b, listeners := listen(t)
	var collector sync.WaitGroup
	b.run(t, "test", func(m *mutator.Mutator) {
		listeners["test"].onDetach = func() {
			collector.Go(func() {
				var thread safepoint.Thread
				b.coordinator.Register(&thread, "collector", nil)
				defer b.coordinator.Unregister(&thread)
				thread.LeaveSafe()
				b.world.Handshake(&thread, (*mutator.Mutator).FlushBarriers)
			})
			for !m.Thread().Armed() {
				runtime.Gosched()
			}
		}
	})
	collector.Wait()
	listeners["test"].expect(t, "attach", "retire", "flush", "detach")
}
