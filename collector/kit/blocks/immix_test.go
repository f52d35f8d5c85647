package blocks_test

import (
	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/allocate"
	"example.com/gclab/collector/kit/blocks"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
)

const headroomPercent = 2

// immixDesign is a small Immix, made of exported parts alone. It defragments whenever it can, to exercise copying.
func immixDesign() collector.Design {
	return collector.Design{
		Name:           "immix",
		MinHeap:        heap.MiB,
		MaxHeap:        256 * heap.GiB,
		Pauses:         []string{collector.PauseFull},
		Causes:         []string{collector.AllocationFailure},
		Spaces:         []string{blocks.SmallSpace, blocks.LargeSpace},
		Tests:          barrier.NoTests,
		CompressedRefs: true,
		New:            newImmix,
	}
}

type immix struct {
	collector.Colourless
	allocate.FullOnly
	*blocks.Space
	arena          heap.Arena
	marks          *mark.Marks
	marker         *mark.Marker
	live           heap.Size
	copied, stayed *metrics.Counter
}

type allocator struct {
	mutator.NoAttachment
	cursor blocks.Cursor
}

func (a *allocator) Retire() { a.cursor.Retire() }

func newImmix(env *collector.Env) collector.Collector {
	size, workers := env.Config().Heap.AlignDown(blocks.BlockSize), env.ParallelWorkers()
	arena := env.Memory.NewArena(size, size, blocks.BlockSize)
	c := &immix{
		Space: blocks.New(env, arena, size.Percent(headroomPercent)), arena: arena,
		marks:  mark.NewMarks(arena, blocks.BlockSize, workers),
		copied: collector.CopiedBytes.In(env),
		stayed: env.Counters.Counter("objects_left_in_place", "Chosen objects that there was no room to copy."),
	}
	copying := &mark.Copying{Chosen: c.Chosen()}
	for range workers {
		copying.To = append(copying.To, c.NewCopier())
	}
	c.marker = mark.NewMarker(mark.Config{
		Arena: arena, Marks: c.marks, Workers: workers, References: references.NewProcessor(env, workers),
		OnMarked: c.Mark, Copying: copying,
	})
	allocators := collector.Attach(env, func(*mutator.Mutator) *allocator { return &allocator{cursor: c.NewCursor()} })
	c.FullOnly = allocate.NewFullOnly(allocate.Ladder{
		Env: env,
		Try: func(m *mutator.Mutator, r mutator.Request) (heap.Span, bool) {
			return allocators.Of(m).cursor.Allocate(r.Min, r.Want), false
		},
		Usage: func() (live, free heap.Size) { return c.live, c.Free() },
	}, c.collect)
	env.World.ResizeTLABs(mutator.TLABBudget{Eden: size, Largest: blocks.LargestSmall})
	return c
}

func (c *immix) collect(p *collector.Pause, cause string, clearSoft bool) {
	p.Name, p.Cause = collector.PauseFull, cause
	c.Env.World.RetireTLABs()
	c.ClearMarks()
	if c.ChooseFragmented(1) {
		c.marker.BeginCopying()
	}
	c.live = c.marker.MarkAll(p, c.Env.World, c.arena.Span, clearSoft)
	copied, stayed := c.marker.EndCopying()
	c.Sweep(c.marks)
	c.copied.Add(uint64(copied))
	c.stayed.Add(uint64(stayed))
}
