// Package sched gives the threads of a heap their cores, and parks and wakes them.
//
// Go runs many goroutines on a few threads, in turns of 10 ms, and the kernel
// wakes a thread on any core it likes. Either can hold a mutator up for longer
// than a concurrent collector ever does. So a process that exists for one run
// calls [Dedicate], after which:
//
//  1. Go has a spare processor for every thread, and only the kernel shares out the cores.
//  2. Where the cores suffice, each mutator has one to itself. Every other
//     thread of the process, Go's own included, keeps to the rest.
//  3. The workers of a pause are on separate cores.
//  4. Threads wake each other through the kernel. Go would send a third thread
//     to do it, which needs a core as well.
//
// A heap inside somebody else's program is a [Guest], and changes nothing about the process.
package sched

import (
	"runtime"
	"sync"
)

// Placement says how the threads of a run were put on cores.
type Placement string

// The placements. In all but the first, the system may put another thread on a mutator's core.
const (
	// Bound gave each mutator a core to itself.
	Bound Placement = "bound"
	// Crowded had more busy threads than cores, which the kernel shared out as it would a JVM's.
	Crowded Placement = "crowded"
	// Taken found that another run had claimed the cores.
	Taken Placement = "taken"
	// Unsupported ran on a system that lacks binding, or refused it.
	Unsupported Placement = "unsupported"
	// InProgram ran as a [Guest], under Go's scheduler.
	InProgram Placement = "library"
)

// Scheduler places and parks the threads of one heap.
type Scheduler struct {
	count, mutators int
	placement       Placement
	// crowded says that mutators and concurrent workers outnumber the cores.
	crowded bool
	// ownThreads says that Go has a processor for every thread.
	ownThreads bool
	parking    Parking

	// The rest is set by Dedicate.

	// cores has the mutators' own first, if they are Bound. It is nil if there is no binding.
	cores []Core
	// seated says whose each thread is that has a mutator's core.
	seating sync.Mutex
	seated  map[threadID]*Seat
	// undo puts the process back as it was, last step first.
	undo []func()
}

// Guest returns a scheduler that leaves this many mutators, and all other threads, to Go.
func Guest(mutators int) *Scheduler {
	return &Scheduler{count: runtime.GOMAXPROCS(0), mutators: mutators, placement: InProgram}
}

// Cores returns how many cores the heap may use.
func (s *Scheduler) Cores() int { return s.count }

// Parking returns how its threads should wait.
func (s *Scheduler) Parking() Parking { return s.parking }

// Placement is known once [Scheduler.Arrange] has been called.
func (s *Scheduler) Placement() Placement { return s.placement }
