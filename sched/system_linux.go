package sched

import (
	"errors"
	"math"
	"os"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mask is the cores that a thread may run on.
type mask struct{ unix.CPUSet }

func (m *mask) read() { _ = unix.SchedGetaffinity(int(thisThread), &m.CPUSet) } // allowedCores has seen it work

func (m *mask) restore() { _ = unix.SchedSetaffinity(int(thisThread), &m.CPUSet) }

func allowedCores() (cores []Core, err error) {
	var set unix.CPUSet
	err = unix.SchedGetaffinity(int(thisThread), &set)
	for core := 0; len(cores) < set.Count(); core++ {
		if set.IsSet(core) {
			cores = append(cores, Core(core))
		}
	}
	return cores, err
}

func confine(thread threadID, cores []Core) error {
	var set unix.CPUSet
	for _, core := range cores {
		set.Set(int(core))
	}
	return unix.SchedSetaffinity(int(thread), &set)
}

func confineProcess(cores []Core) error {
	return eachThread(func(thread threadID) error { return confine(thread, cores) })
}

// setTurn has an effect from Linux 6.12, and is ignored before.
func setTurn(thread threadID, length time.Duration) {
	if attributes, err := unix.SchedGetAttr(int(thread), 0); err == nil && attributes.Policy == unix.SCHED_NORMAL {
		attributes.Runtime = uint64(length)
		_ = unix.SchedSetAttr(int(thread), attributes, 0) // a refusal shows as time off the core
	}
}

func setProcessTurns(length time.Duration) {
	_ = eachThread(func(thread threadID) error { // confineProcess has seen it work
		setTurn(thread, length)
		return nil
	})
}

// eachThread changes a setting that new threads inherit. It looks again until it
// finds none that is new, since one may have been started by a thread that it had yet to change.
func eachThread(change func(threadID) error) error {
	changed := map[string]bool{}
	for before := -1; len(changed) > before; {
		before = len(changed)
		threads, err := os.ReadDir("/proc/self/task")
		if err != nil {
			return err
		}
		for _, thread := range threads {
			if id, _ := strconv.Atoi(thread.Name()); !changed[thread.Name()] {
				changed[thread.Name()] = true
				if err := change(threadID(id)); err != nil && !errors.Is(err, unix.ESRCH) {
					return err
				}
			}
		}
	}
	return nil
}

func currentThread() threadID { return threadID(unix.Gettid()) }

func currentCore() Core {
	var core uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0) // fails only for a bad address
	return Core(core)
}

// Sleep is more exact than Go's own, which overshoots by a millisecond. It may end early.
func Sleep(length time.Duration) {
	request := unix.NsecToTimespec(int64(length))
	_ = unix.Nanosleep(&request, nil) // a signal ends it early
}

// The operations of futex(2), for a word that no other process shares.
const futexWait, futexWake = 128, 129

// waitInKernel sleeps if the word still has the value. It may end early.
func waitInKernel(word *uint32, value uint32) {
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, uintptr(value), 0, 0, 0)
}

func wakeInKernel(word *uint32, all bool) {
	most := uintptr(1)
	if all {
		most = math.MaxInt32
	}
	_, _, _ = unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, most) // fails only for a bad address
}

// ChildIsStopped reports whether a signal has suspended any child of this process.
func ChildIsStopped() bool {
	var info unix.Siginfo
	return unix.Waitid(unix.P_ALL, 0, &info, unix.WSTOPPED|unix.WNOHANG|unix.WNOWAIT, nil) == nil && info.Signo != 0
}
