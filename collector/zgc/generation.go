package zgc

import (
	"cmp"

	"go.uber.org/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/mark"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/heap"
)

// The pauses and phases of a cycle. With two generations each has a prefix.
const (
	markStartPause     = "Pause Mark Start"
	markEndPause       = "Pause Mark End"
	continuePhase      = "Concurrent Mark Continue"
	freePhase          = "Concurrent Mark Free"
	referencePhase     = "Concurrent Process Non-Strong References"
	resetPhase         = "Concurrent Reset Relocation Set"
	selectPhase        = "Concurrent Select Relocation Set"
	relocateStartPause = "Pause Relocate Start"
	relocatePhase      = "Concurrent Relocate"
)

// phase is how far a generation's cycle has come. It changes only in pauses.
type phase uint8

const (
	relocating phase = iota // and idle, until the next cycle
	marking
	marked
)

// generation is a set of pages that is collected together. With one generation, all pages are young.
type generation struct {
	*core
	id     generationID
	prefix string
	phase  phase

	marks  *mark.Marks
	marker *mark.Marker
	logged *barrier.Queue
	// markedPages are the pages that it had at Mark Start, and found what marking found live in them.
	markedPages []*page
	found       heap.Size

	// references is nil for a generation that treats them as strong.
	references  *references.Processor
	finalizable finalizable
	// resurrectionBlocked is set from Mark End until references have been processed.
	resurrectionBlocked atomic.Bool

	set relocationSet
	// desperate says that a mutator was stalled at Mark Start, so that no fault is injected.
	desperate bool

	gang    *collector.Gang
	cursor  collector.Cursor
	workers []worker
}

// worker is what one thread of the gang needs to itself.
type worker struct {
	own *thread
	relocator
}

// healer is a mark.Healer that runs barriers as the given thread.
type healer func(own *thread, slots []heap.Slot, targets []heap.Address) []heap.Address

// newGeneration adds a generation. It has references if healFinalizable is not nil.
func (z *core) newGeneration(prefix string, heal, healFinalizable healer) *generation {
	env := z.env
	workers := cmp.Or(env.Config().Workers, (env.Cores()+3)/4)
	g := &generation{
		core: z, id: generationID(len(z.generations)), prefix: prefix,
		marks: mark.NewMarks(z.arena, granule, workers), logged: barrier.NewQueue(markBufferSize),
		set: newRelocationSet(z.arena), gang: env.NewGang(workers), workers: make([]worker, workers),
	}
	z.generations = append(z.generations, g)
	for i := range g.workers {
		g.workers[i].own = z.newWorkerThread()
	}
	if healFinalizable != nil {
		g.references = references.NewProcessor(env, workers)
		g.initFinalizable(healFinalizable)
	}
	g.marker = mark.NewMarker(mark.Config{
		Arena: z.arena, Marks: g.marks, Workers: workers, Inbox: g.logged, Heal: g.asWorker(heal),
		References: g.references, AfterFirstBatch: collector.During(prefix + collector.Marking),
	})
	return g
}

func (g *generation) asWorker(heal healer) mark.Healer {
	return func(worker int, slots []heap.Slot, targets []heap.Address) []heap.Address {
		return heal(g.workers[worker].own, slots, targets)
	}
}

func (g *generation) pause(w *collector.Worker, name string, work func()) {
	name = g.prefix + name
	w.Pause(func(p *collector.Pause) {
		p.Name = name
		work()
	})
}

func (g *generation) concurrent(w *collector.Worker, name string, work func()) {
	w.Concurrent(g.prefix+name, work)
}

// repairStacks finishes what the mutators have not needed of their own stacks.
func (g *generation) repairStacks(leader *collector.Worker) {
	mutators := g.env.World.Mutators()
	g.share(leader, len(mutators), func(w *collector.Worker, i int) {
		for mutators[i].Stack().RepairSome(g.workers[w.Index].own.barrier) {
			w.Yield()
		}
	})
}

// share has the gang do a task for each number below count.
func (g *generation) share(leader *collector.Worker, count int, task func(w *collector.Worker, i int)) {
	g.shareAmong(len(g.workers), leader, count, task)
}

func (g *generation) shareAmong(workers int, leader *collector.Worker, count int, task func(w *collector.Worker, i int)) {
	g.cursor.Reset(count)
	g.gang.Run(leader, func(w *collector.Worker) {
		if w.Index >= workers {
			return
		}
		for i := range g.cursor.Claims {
			task(w, i)
			w.Yield()
		}
		g.workers[w.Index].own.Flush()
	})
}
