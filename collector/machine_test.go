package collector

import (
	"strings"
	"testing"

	"example.com/gclab/heap"
)

func TestAMachineThatIsRunningOutEndsTheWatch(t *testing.T) {
	left := 4 * heap.GiB
	err := watchMemory(t.Context(), func() heap.Size { left /= 2; return left }, memoryFloor)
	if err == nil || !strings.Contains(err.Error(), "512MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAContainersLimitBoundsFreeMemory(t *testing.T) {
	if free := freeWithin(heap.GiB); free == 0 || free >= heap.GiB {
		t.Errorf("%v is free within 1GiB, of which this process uses some", free)
	}
	if free := freeWithin(heap.KiB); free != 1 {
		t.Errorf("%v is free past the limit, want the least that does not mean unknown", free)
	}
}
