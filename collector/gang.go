package collector

import (
	"fmt"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/metrics"
	"example.com/gclab/sched"
)

// Gang is a fixed team of workers. The caller of Run leads it as worker 0.
type Gang struct {
	started, finished sched.EventCount
	busy              atomic.Int32
	task              func(*Worker)
	// team is nil for a gang that runs beside the mutators.
	team *sched.Team
	// shifts has an entry for each worker, for the task that is running.
	shifts []metrics.Shift
}

// NewGang returns a gang of the given size that runs beside the mutators.
func (e *Env) NewGang(size int) *Gang {
	e.concurrentWorkers = max(e.concurrentWorkers, size)
	g := &Gang{shifts: make([]metrics.Shift, size)}
	for index := 1; index < size; index++ {
		e.Go(fmt.Sprintf("GC worker %d", index), func(w *Worker) { g.help(w, index) })
	}
	return g
}

func (e *Env) newPauseGang(size int) *Gang {
	g := &Gang{shifts: make([]metrics.Shift, size), team: e.scheduler.NewTeam(size)}
	for index := 1; index < size; index++ {
		w := e.newWorker(nil)
		e.spawn(func() {
			g.team.Join(index)
			defer w.stopMeter()
			g.help(w, index)
		})
	}
	return g
}

// help takes part in every run, so the count of starts is never more than one ahead of it.
func (g *Gang) help(w *Worker, index int) {
	w.Index = index
	for seen := sched.Count(0); ; seen++ {
		g.await(w, &g.started, seen)
		g.work(w)
		if g.busy.Dec() == 0 {
			g.finished.Advance()
		}
	}
}

// await spins first in a pause, whose tasks follow each other closely, if each worker has a core to do it on.
func (g *Gang) await(w *Worker, events *sched.EventCount, seen sched.Count) {
	if g.team != nil && w.metering && g.Size() <= w.env.Cores() && events.Spin(seen) {
		w.CheckAborted()
	} else {
		w.AwaitCount(events, seen)
	}
}

// Size returns the number of workers, the leader included.
func (g *Gang) Size() int { return len(g.shifts) }

// Run runs task once on each worker, and waits for all.
//
// Advancing started publishes the task, and each worker's decrement of busy its work.
func (g *Gang) Run(leader *Worker, task func(*Worker)) {
	if g.team != nil {
		g.team.Lead()
		defer g.team.Dismiss()
	}
	g.task = task
	g.busy.Store(int32(g.Size()))
	finished := g.finished.Read()
	g.started.Advance()
	g.work(leader)
	if g.busy.Dec() > 0 {
		g.await(leader, &g.finished, finished)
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
