package result

import (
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

// Placement says how the threads of a run were put on cores.
type Placement string

// The placements, which package sched describes. In all but the first, the system may put another thread on a mutator's core.
const (
	Bound       Placement = "bound"
	Crowded     Placement = "crowded"
	Taken       Placement = "taken"
	Unsupported Placement = "unsupported"
	InProgram   Placement = "library"
)
