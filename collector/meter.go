package collector

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// The system counts processor time by thread, so a goroutine keeps to one
// thread while it is metered, and lets go before it blocks.

func (w *Worker) startMeter() {
	runtime.LockOSThread()
	w.meteredFrom, w.metering = threadCPU(), true
}

func (w *Worker) stopMeter() {
	if w.metering {
		w.metering = false
		w.env.cpu.Add(threadCPU() - w.meteredFrom)
		runtime.UnlockOSThread()
	}
}

func threadCPU() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}
