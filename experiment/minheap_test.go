package experiment_test

import (
	"context"
	"testing"

	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/result"
)

func search(t *testing.T, first heap.Size, completes func(heap.Size) bool) (result.MinHeap, error) {
	s := spec("zgc", "lru", 1, 1, 1)
	s.Heap = first
	return catalog().FindMinHeap(t.Context(), s, func(_ context.Context, s result.Spec) (*result.Result, error) {
		if completes(s.Heap) {
			return &result.Result{}, nil
		}
		return nil, &mutator.OutOfMemoryError{}
	})
}

func TestASearchThatStartsBeyondTheMachineStillRuns(t *testing.T) {
	found, err := search(t, 4*heap.TiB, func(size heap.Size) bool { return size >= 40*heap.MiB })
	if err != nil || found.Heap != 40*heap.MiB || found.Sometimes != found.Heap || found.TooSmall != 39*heap.MiB {
		t.Errorf("%+v, %v", found, err)
	}
	if found, err := search(t, 8*heap.MiB, func(heap.Size) bool { return false }); experiment.KindOf(err) != result.OutOfMemory || found.Runs == 0 {
		t.Errorf("%+v, %v", found, err)
	}
}

func TestTwoSearchesAgreeWhereOnlySomeRunsComplete(t *testing.T) {
	for luck := range 2 {
		tries := map[heap.Size]int{}
		found, err := search(t, 64*heap.MiB, func(size heap.Size) bool {
			tries[size]++
			return size >= 42*heap.MiB || size >= 39*heap.MiB && tries[size]%2 == luck
		})
		if err != nil || found.Heap != 42*heap.MiB || found.Sometimes != 39*heap.MiB {
			t.Errorf("%+v, %v", found, err)
		}
	}
}
