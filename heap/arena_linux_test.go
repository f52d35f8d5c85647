//go:build !race

package heap_test

import (
	"os"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/gclab/heap"
)

func TestManyNarrowHeapsEachReachTheirWholeArena(t *testing.T) {
	sizes := []heap.Size{2 * heap.MiB, heap.GiB, 20 * heap.GiB, heap.Window - 2*heap.MiB}
	arenas := make([]heap.Arena, 16*len(sizes))
	var reserving sync.WaitGroup
	for i := range arenas {
		memory, size := closing(t, &heap.Memory{Narrow: true}), sizes[i%len(sizes)]
		reserving.Go(func() { arenas[i] = memory.NewArena(size, size, heap.MiB) })
	}
	reserving.Wait()
	for i, arena := range arenas {
		format, first, last := arena.Memory.Format(), arena.Start, arena.End-heap.Address(heap.Word)
		low, high := format.SlotAt(first), format.SlotAt(last).Next()
		low.SetTarget(last)
		high.SetTarget(first)
		if low.Target() != last || high.Target() != first || format.Address(format.Ref(last)) != last {
			t.Errorf("in %v, the slots at the ends lead to %v and %v", arena.Span, low.Target(), high.Target())
		}
		if slices.ContainsFunc(arenas[:i], func(other heap.Arena) bool { return other.Start < arena.End && arena.Start < other.End }) {
			t.Errorf("%v overlaps another arena", arena.Span)
		}
	}
}

func TestANarrowHeapRefusesWhatItCouldNotReach(t *testing.T) {
	for name, sizes := range map[string][]heap.Size{"a whole window": {heap.Window}, "two arenas": {heap.MiB, heap.MiB}} {
		t.Run(name, func(t *testing.T) {
			memory := closing(t, &heap.Memory{Narrow: true})
			defer func() {
				if _, refused := recover().(error); !refused {
					t.Error("it was not refused with an error")
				}
			}()
			for _, size := range sizes {
				memory.NewArena(size, size, heap.Word)
			}
		})
	}
}

// resident returns how much of s, which starts on a page, has memory behind it.
func resident(t *testing.T, s heap.Span) (size heap.Size) {
	page := heap.Size(os.Getpagesize())
	pages := make([]byte, s.Size().AlignUp(page)/page)
	if _, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(s.Start), uintptr(s.Size()), uintptr(unsafe.Pointer(&pages[0]))); errno != 0 {
		t.Fatal(errno)
	}
	for _, state := range pages {
		size += heap.Size(state&1) * page
	}
	return size
}

func TestPreTouchCoversAllThatAnArenaCanUse(t *testing.T) {
	const size, capacity = 16 * heap.MiB, 8 * heap.MiB
	for name, c := range map[string]struct {
		narrow  bool
		reserve func(m *heap.Memory, size, capacity, alignment heap.Size) heap.Arena
		want    heap.Size
	}{
		"wide":   {false, (*heap.Memory).NewArena, size},
		"narrow": {true, (*heap.Memory).NewArena, size},
		"sparse": {false, (*heap.Memory).NewSparseArena, capacity},
	} {
		arena := c.reserve(closing(t, &heap.Memory{PreTouch: true, Narrow: c.narrow}), size, capacity, heap.MiB)
		// The table is as large as the arena, so that a huge page cannot hide a part that was left out.
		table := heap.NewMap[uint64](arena, heap.Word)
		inArena, inTable := resident(t, arena.Span), resident(t, heap.SpanOf(table.Locate(arena.Start), size))
		if inArena != c.want || inTable != c.want {
			t.Errorf("%s: %v of the arena and %v of its table are resident, want %v", name, inArena, inTable, c.want)
		}
	}
}
