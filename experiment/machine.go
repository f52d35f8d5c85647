package experiment

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
	"golang.org/x/sys/unix"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/result"
)

func thisMachine(cores int) result.Machine {
	machine := result.Machine{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: cores}
	var system unix.Utsname
	if unix.Uname(&system) == nil {
		machine.Kernel = unix.ByteSliceToString(system.Release[:])
	}
	if processors, err := cpu.Info(); err == nil && len(processors) > 0 {
		machine.CPU = processors[0].ModelName
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		machine.Memory = heap.Size(memory.Total)
	}
	// The file lists every mode, with the one in force in brackets.
	if modes, err := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled"); err == nil {
		_, rest, _ := strings.Cut(string(modes), "[")
		machine.HugePages, _, _ = strings.Cut(rest, "]")
	}
	return machine
}

func checkMemory(s result.Settings) error {
	if free := collector.FreeMemory(); s.PreTouch && free > 0 && s.Heap > free {
		return fmt.Errorf("cannot pre-touch a heap of %v: the machine or container has %v free", s.Heap, free)
	}
	return nil
}
