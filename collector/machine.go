package collector

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"

	"example.com/gclab/heap"
)

const (
	// memoryFloor is more than mutators can touch between two checks.
	memoryFloor   = 768 * heap.MiB
	checkInterval = 20 * time.Millisecond
)

// FreeMemory returns what the machine can give without swapping, and within the
// limit of a container or a cluster's job, or 0 if it does not tell.
func FreeMemory() heap.Size {
	limit, _ := memlimit.FromCgroup() // an error means that there is none
	return freeWithin(heap.Size(limit))
}

func freeWithin(limit heap.Size) heap.Size {
	machine, err := mem.VirtualMemory()
	if err != nil {
		return 0
	}
	own, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil || limit == 0 {
		return heap.Size(machine.Available)
	}
	return min(heap.Size(machine.Available), max(1, limit.Minus(heap.Size(own.RSS))))
}

// guardMachine ends a heap that is about to take all of the machine's memory,
// which the kernel would answer by killing the process, or another.
func (e *Env) guardMachine() {
	if free := FreeMemory(); !e.config.PreTouch && free > 0 && e.config.Heap > free/2 {
		e.spawn(func() {
			if err := watchMemory(e.coordinator.Context(), FreeMemory, min(memoryFloor, free/4)); err != nil {
				panic(fmt.Errorf("%w, with %v of the %v heap in use: use a smaller heap", err, e.Used(), e.config.Heap))
			}
		})
	}
}

func watchMemory(ctx context.Context, free func() heap.Size, floor heap.Size) error {
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			if left := free(); left < floor {
				return fmt.Errorf("the machine or container has only %v of memory left", left)
			}
		}
	}
}
