package collector

import (
	"runtime"
	"time"

	"example.com/gclab/sched"
)

// The system counts processor time by thread, so a goroutine keeps to one
// thread while it is metered, and lets go before it blocks.

func (w *Worker) startMeter() {
	runtime.LockOSThread()
	w.meteredFrom, w.meteredSince, w.metering = sched.ThreadCPU(), time.Now(), true
}

func (w *Worker) stopMeter() {
	if w.metering {
		w.metering = false
		elapsed := time.Since(w.meteredSince)
		used := sched.ThreadCPU() - w.meteredFrom
		w.env.cpu.Add(used)
		w.offCore += max(0, elapsed-used)
		runtime.UnlockOSThread()
	}
}
