package experiment

import (
	"context"
	"errors"
	"fmt"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/result"
)

// minHeapPrecision is the share of the heap, if over 1 MiB, within which a search ends.
const minHeapPrecision = 50

// FindMinHeap doubles spec's heap until the run completes, bisects, and then confirms both sides
// with repeats. If it is interrupted, it returns what it has found with [ErrInterrupted].
func (c Catalog) FindMinHeap(ctx context.Context, spec result.Spec, run Runner) (result.MinHeap, error) {
	design, err := c.Collector(spec.Collector)
	if err != nil {
		return result.MinHeap{}, err
	}
	s := &heapSearch{catalog: c, run: run, found: result.MinHeap{Spec: spec}, least: design.MinHeap.AlignUp(heap.MiB), most: design.MaxHeap}
	// The rest of the free memory is for side tables, and keeps the run clear of its own guard.
	if free := collector.FreeMemory(); free > 0 {
		s.most = max(s.least, min(s.most, (free/3*2).AlignDown(heap.MiB)))
	}
	s.found.Heap, s.found.PreTouch = 0, false
	err = s.find(ctx, min(spec.Heap.AlignUp(heap.MiB), s.most))
	s.found.Partial = errors.Is(err, ErrInterrupted)
	return s.found, err
}

type heapSearch struct {
	catalog     Catalog
	run         Runner
	least, most heap.Size
	found       result.MinHeap
}

func stepAt(size heap.Size) heap.Size {
	return max(heap.MiB, (size / minHeapPrecision).AlignDown(heap.MiB))
}

func (s *heapSearch) find(ctx context.Context, next heap.Size) error {
	found := &s.found
	for low := s.least - heap.MiB; found.Heap == 0 || found.Heap-low > stepAt(found.Heap); {
		switch completed, err := s.try(ctx, next); {
		case err != nil:
			return err
		case completed:
			found.Heap = next
		default:
			low = next
		}
		if next = ((low + found.Heap) / 2).AlignDown(heap.MiB); found.Heap == 0 {
			next = min(2*low, s.most)
		}
	}
	if err := s.confirmAbove(ctx); err != nil {
		return err
	}
	return s.confirmBelow(ctx)
}

// confirmAbove raises the answer, by ever larger steps, until it has completed in every repeat.
func (s *heapSearch) confirmAbove(ctx context.Context) error {
	for passed, step := 1, stepAt(s.found.Heap); passed < result.Confirmations; {
		switch completed, err := s.try(ctx, s.found.Heap); {
		case err != nil:
			return err
		case completed:
			passed++
		default:
			s.found.Heap, passed, step = min(s.found.Heap+step, s.most), 0, 2*step
		}
	}
	return nil
}

// confirmBelow lowers the other end of the range until a heap has failed in every repeat. One run to the time limit is enough.
func (s *heapSearch) confirmBelow(ctx context.Context) error {
	for failed := 0; failed < result.Confirmations && s.found.Sometimes > s.least && s.found.Why != result.TimedOut; failed++ {
		switch completed, err := s.try(ctx, max(s.least, s.found.Sometimes-stepAt(s.found.Sometimes))); {
		case err != nil:
			return err
		case completed:
			failed = -1
		}
	}
	return nil
}

// try does one run, and notes how it ended.
func (s *heapSearch) try(ctx context.Context, size heap.Size) (completed bool, err error) {
	found, spec := &s.found, s.found.Spec
	spec.Heap = size
	// Options such as a region's size can rule out a small heap.
	err, kind := s.catalog.Check(spec), result.OutOfMemory
	if err == nil {
		found.Runs++
		_, err = s.run(ctx, spec)
		kind = KindOf(err)
	}
	switch exhausted := kind == result.OutOfMemory || kind == result.TimedOut && found.Heap > 0; {
	case err == nil:
		if found.Sometimes == 0 || size < found.Sometimes {
			found.Sometimes = size
		}
		return true, nil
	case !exhausted:
		return false, fmt.Errorf("in %v: %w", size, err)
	case size >= s.most:
		return false, &result.Failure{Kind: result.OutOfMemory, Message: fmt.Sprintf("no heap is enough: it failed in %v, the most that the collector or the machine has room for", size)}
	case size > found.TooSmall:
		found.TooSmall, found.Why = size, kind
	}
	return false, nil
}
