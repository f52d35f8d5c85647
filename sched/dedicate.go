package sched

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"
)

// Core is the system's number for a processor.
type Core int

// spareProcessors is how many of Go's processors are left over for observers and the runtime's own mutators.
const spareProcessors = 4

// ballast is memory that is never touched. It makes Go's collector wait for that much more garbage.
const ballast = 32 << 20

// Allowed returns how many cores this process may use, by its affinity, its container's quota and GOMAXPROCS.
func Allowed() int { return min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) }

// CheckCores refuses a number of cores that [Dedicate] cannot give. Zero stands for all.
func CheckCores(cores int) error {
	if cores < 0 || cores > Allowed() {
		return fmt.Errorf("%d cores is out of range: this process is allowed %d", cores, Allowed())
	}
	return nil
}

// Dedicate gives the whole process over to one heap with this many mutators, until
// [Scheduler.Release]. It keeps to this many of the allowed cores, or for 0 to all.
func Dedicate(cores, mutators int) *Scheduler { return dedicate(systemFolders, cores, mutators) }

func dedicate(folders coreFolders, cores, mutators int) *Scheduler {
	s := &Scheduler{count: cmp.Or(cores, Allowed()), mutators: mutators, placement: Unsupported}
	processors, weight := runtime.GOMAXPROCS(0), make([]byte, ballast)
	s.undo = append(s.undo, func() {
		runtime.GOMAXPROCS(processors)
		runtime.KeepAlive(weight)
	})
	allowed, err := allowedCores()
	if err != nil || len(allowed) < s.count {
		return s
	}
	chosen, claims, err := folders.claim(allowed, s.count)
	s.undo = append(s.undo, claims.release)
	if confineProcess(chosen) != nil {
		return s
	}
	s.undo = append(s.undo, func() { _ = confineProcess(allowed) }) // it has just been seen to work
	s.cores, s.parking = chosen, InKernel
	switch {
	case len(claims) == s.count:
		s.placement = Bound
	case err == nil:
		s.placement = Taken
	}
	return s
}

// Arrange shares out the cores, once the collector has been built and before any of
// its threads runs. Of all its threads, concurrent is how many work beside the mutators at once.
func (s *Scheduler) Arrange(threads, concurrent int) {
	s.crowded = s.mutators+concurrent > s.count
	switch {
	case s.placement == InProgram:
		return
	case s.cores == nil && s.count < runtime.NumCPU():
		runtime.GOMAXPROCS(s.count) // nothing else would keep the process to its share
		return
	case s.placement == Bound && s.crowded:
		s.placement = Crowded
	}
	s.ownThreads = true
	runtime.GOMAXPROCS(s.mutators + threads + spareProcessors)
	if s.cores != nil {
		// Go stops a busy goroutine every 10 ms, and another thread must run to start it again.
		setProcessTurns(shortTurn)
		s.undo = append(s.undo, func() { setProcessTurns(ordinaryTurn) })
		_ = confineProcess(s.spare()) // a part of what Dedicate confined it to
	}
	if s.placement == Bound {
		s.seated = map[threadID]*Seat{}
		startThreads(runtime.GOMAXPROCS(0) + spareProcessors)
	}
}

// startThreads leaves Go this many idle threads. One that it started later from a mutator's would inherit that core.
func startThreads(count int) {
	var started, ended sync.WaitGroup
	started.Add(count)
	for range count {
		ended.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			started.Done()
			started.Wait()
		})
	}
	ended.Wait()
}

// spare returns the cores for every thread but mutators and a pause's workers.
func (s *Scheduler) spare() []Core {
	if s.placement == Bound && s.mutators < s.count {
		return s.cores[s.mutators:]
	}
	return s.cores
}

// Release puts the process back as it was. The heap must have closed.
func (s *Scheduler) Release() {
	for _, undo := range slices.Backward(s.undo) {
		undo()
	}
	s.undo = nil
}

// Own returns the cores that mutators have to themselves, if any.
func (s *Scheduler) Own() []Core {
	if s.placement != Bound {
		return nil
	}
	return s.cores[:s.mutators]
}

// KeepOff moves this process off the cores that another's mutators own, and returns
// what moves it back. Where that is refused, or leaves it none, it does nothing.
func KeepOff(cores []Core) (undo func()) {
	allowed, err := allowedCores()
	rest := slices.DeleteFunc(slices.Clone(allowed), func(core Core) bool { return slices.Contains(cores, core) })
	if err != nil || confineProcess(rest) != nil {
		return func() {}
	}
	return func() { _ = confineProcess(allowed) }
}
