package collector

import (
	"fmt"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/metrics"
)

// Gang is a fixed team of workers. The caller of Run leads it as worker 0.
type Gang struct {
	starts   []Signal // one for each helper
	finished Signal
	busy     atomic.Int32
	task     func(*Worker)
	// shifts has an entry for each worker, for the task that is running.
	shifts []metrics.Shift
}

// NewGang returns a gang of the given size that runs beside the mutators.
func (e *Env) NewGang(size int) *Gang {
	e.concurrentWorkers = max(e.concurrentWorkers, size)
	return e.newGang(size, true)
}

func (e *Env) newGang(size int, concurrent bool) *Gang {
	g := &Gang{finished: NewSignal(), shifts: make([]metrics.Shift, size)}
	for index := 1; index < size; index++ {
		start := NewSignal()
		g.starts = append(g.starts, start)
		help := func(w *Worker) {
			defer w.stopMeter()
			w.Index = index
			for {
				w.Await(start)
				g.work(w)
				if g.busy.Dec() == 0 {
					g.finished.Raise()
				}
			}
		}
		if concurrent {
			e.Go(fmt.Sprintf("GC worker %d", index), help)
		} else {
			helper := &Worker{env: e}
			e.spawn(func() { help(helper) })
		}
	}
	return g
}

// Size returns the number of workers, the leader included.
func (g *Gang) Size() int { return len(g.starts) + 1 }

// Run runs task once on each worker, and waits for all.
//
// The start signals publish the task, and each worker's decrement of busy its
// work. Only a helper that is last raises finished, and the leader then always
// takes it, so no signal is left over for the next run.
func (g *Gang) Run(leader *Worker, task func(*Worker)) {
	g.task = task
	g.busy.Store(int32(g.Size()))
	for _, start := range g.starts {
		start.Raise()
	}
	g.work(leader)
	if g.busy.Dec() > 0 {
		leader.Await(g.finished)
	}
	// A pause's leader has room for all that any pause does, and must not allocate more.
	if leader.thread != nil || len(leader.shifts)+len(g.shifts) <= cap(leader.shifts) {
		leader.shifts = append(leader.shifts, g.shifts...)
	}
}

func (g *Gang) work(w *Worker) {
	start := time.Now()
	g.task(w)
	g.shifts[w.Index] = metrics.Shift{Worker: w.Index, Start: start, End: time.Now()}
}
