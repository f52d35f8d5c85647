package sched

import (
	"time"

	"golang.org/x/sys/unix"
)

// ThreadCPU returns the processor time of the calling thread, which a goroutine keeps only while it is locked to it.
func ThreadCPU() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}

// CPU is processor time, in the program and in the kernel.
type CPU struct{ User, System time.Duration }

// ProcessCPU returns that of all the process's threads so far.
func ProcessCPU() CPU {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // fails only for an unknown subject
	return CPU{time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())}
}

// Since returns what has been used since an earlier reading.
func (c CPU) Since(earlier CPU) CPU { return CPU{c.User - earlier.User, c.System - earlier.System} }
