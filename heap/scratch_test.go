//go:build !race

package heap_test

import (
	"testing"

	"example.com/gclab/heap"
)

func TestAListGrowsWithoutGosHeap(t *testing.T) {
	const length = 3_000_000
	memory := &heap.Memory{}
	defer memory.Close()
	lists := [][]int{heap.NewList[int](memory), heap.NewList[int](memory)}
	var list []int
	allocations := testing.AllocsPerRun(1, func() { // which runs it twice
		list, lists = lists[0], lists[1:]
		for i := range length {
			list = heap.Append(memory, list, i)
		}
	})
	for i, value := range list {
		if value != i {
			t.Fatalf("entry %d is %d", i, value)
		}
	}
	if allocations != 0 || len(list) != length {
		t.Errorf("%v allocations, for %d entries", allocations, len(list))
	}
}

// Memory that still has its content has not been given back.
func TestUncommittedMemoryIsGone(t *testing.T) {
	memory := &heap.Memory{}
	defer memory.Close()
	words := heap.NewScratch[uint64](memory, 1<<20)
	words[0], words[1<<19] = 1, 2
	memory.Uncommit(heap.SpanOf(heap.AddressOf(&words[0]), heap.MiB))
	if words[0] != 0 || words[1<<19] != 2 {
		t.Errorf("it holds %d, and its neighbour %d", words[0], words[1<<19])
	}
}
