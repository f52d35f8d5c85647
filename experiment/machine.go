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
)

// Machine describes where a result was made. What the system does not tell is absent.
type Machine struct {
	OS     string `json:"os"`
	Arch   string `json:"arch"`
	Kernel string `json:"kernel,omitempty"`
	CPU    string `json:"cpu,omitempty"`
	// Cores is how many processors the run could use.
	Cores  int       `json:"cores"`
	Memory heap.Size `json:"memory_bytes,omitempty"`
	// HugePages is Linux's mode for transparent huge pages: always, madvise or never.
	HugePages string `json:"transparent_huge_pages,omitempty"`
}

func thisMachine(cores int) Machine {
	machine := Machine{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: cores}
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

func (s Settings) checkMemory() error {
	if free := collector.FreeMemory(); s.PreTouch && free > 0 && s.Heap > free {
		return fmt.Errorf("cannot pre-touch a heap of %v: the machine or container has %v free", s.Heap, free)
	}
	return nil
}
