//go:build !linux

package sched

import (
	"errors"
	"time"
)

// Other systems cannot bind threads. Dedicate learns that from allowedCores, so what follows Sleep is never reached.

func allowedCores() ([]Core, error) { return nil, errors.ErrUnsupported }

// ChildIsStopped is known only on Linux.
func ChildIsStopped() bool { return false }

// Sleep waits for at least this long.
func Sleep(length time.Duration) { time.Sleep(length) }

type mask struct{}

func (*mask) read()                   {}
func (*mask) restore()                {}
func confine(threadID, []Core) error  { return errors.ErrUnsupported }
func confineProcess([]Core) error     { return errors.ErrUnsupported }
func setTurn(threadID, time.Duration) {}
func setProcessTurns(time.Duration)   {}
func currentThread() threadID         { return thisThread }
func currentCore() Core               { return 0 }
func waitInKernel(*uint32, uint32)    {}
func wakeInKernel(*uint32, bool)      {}
