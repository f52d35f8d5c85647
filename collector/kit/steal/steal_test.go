package steal_test

import (
	"fmt"
	"slices"
	"testing"

	"go.uber.org/atomic"
	"pgregory.net/rapid"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

func TestAQueueAloneIsAStack(t *testing.T) {
	memory := &heap.Memory{}
	defer memory.Close()
	pool := steal.NewPool(memory.NewArena(heap.MiB, heap.MiB, heap.Word), 1, nil)
	rapid.Check(t, func(t *rapid.T) {
		pool.Discard()
		var model []heap.Address
		next := heap.Address(1)
		for _, pushes := range rapid.SliceOf(rapid.IntRange(0, 3*steal.Batch)).Draw(t, "pushes") {
			for range pushes {
				pool.Queue(0).Push(next)
				model, next = append(model, next), next+1
			}
			kept := max(0, len(model)-steal.Batch)
			if got, _ := pool.Queue(0).Take(); !slices.Equal(got, model[kept:]) || pool.Empty() != (kept == 0) {
				t.Fatalf("took %v, want %v", got, model[kept:])
			}
			model = model[:kept]
		}
	})
}

// treeWalker is a collector whose only collection walks a tree of numbers: n has the children 2n and 2n+1.
type treeWalker struct {
	collector.Collector
	env    *collector.Env
	pool   *steal.Pool
	visits []atomic.Int32
	slots  atomic.Int64
}

const arraySlots = 10*int64(steal.ChunkSize/heap.Word) + 7

func (c *treeWalker) Collect(m *mutator.Mutator, _ mutator.Collection) {
	c.pool.Queue(0).Push(1)
	c.pool.Begin()
	c.env.Pause(m.Thread(), func(p *collector.Pause) { p.Parallel(c.walk) })
}

func (c *treeWalker) walk(w *collector.Worker) {
	for q := c.pool.Queue(w.Index); ; {
		batch, chunk := q.Take()
		if len(batch) == 0 && chunk.Len() == 0 && c.pool.Finished(w) {
			return
		}
		c.slots.Add(int64(chunk.Len()))
		for _, n := range batch {
			w.Jitter().Window()
			if c.visits[n].Inc(); int(2*n) < len(c.visits) {
				q.PushAll([]heap.Address{2 * n, 2*n + 1})
			}
			if n == 1000 {
				c.pool.PushArray(heap.Slots{End: heap.Slot(arraySlots) * heap.Slot(heap.Word)})
			}
		}
	}
}

func TestWorkersDoEverythingOnceAndAllStop(t *testing.T) {
	const walks = 20
	for _, workers := range []int{2, 3, 8} {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) {
			c := &treeWalker{visits: make([]atomic.Int32, 1<<12)}
			design := collector.Design{MaxHeap: heap.MiB, New: func(env *collector.Env) collector.Collector {
				c.env, c.pool = env, steal.NewPool(env.Memory.NewArena(heap.MiB, heap.MiB, heap.Word), workers, nil)
				return c
			}}
			h := collectortest.StartUnverified(t, design, collector.Config{Heap: heap.MiB, Workers: workers, Inject: map[string]string{"yield": "1"}})
			h.Do(func(m *mutator.Mutator) {
				for range walks {
					m.Collect(mutator.Full)
				}
			})
			for n := 1; n < len(c.visits); n++ {
				h.Expect(c.visits[n].Load() == walks, "%d was visited %d times in %d walks", n, c.visits[n].Load(), walks)
			}
			h.Expect(c.slots.Load() == walks*arraySlots && c.pool.Empty(), "%d slots were scanned", c.slots.Load())
		})
	}
}
