package steal

import (
	"sync"

	"go.uber.org/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/sched"
)

// ChunkSize is that of the pieces in which large arrays are scanned.
const ChunkSize = 4 * heap.KiB

const (
	// idleSpins is a few microseconds of looking for work before a worker parks.
	idleSpins = 4000
	// keptStack is the part of a stack that Shrink leaves committed.
	keptStack = 1 << 18
)

// Pool is the queues of one team of workers.
type Pool struct {
	queues []*Queue
	shared bool
	inbox  *barrier.Queue
	memory *heap.Memory

	arraysMu   sync.Mutex
	arrays     []heap.Slots
	arrayCount atomic.Int64

	idle, parked atomic.Int32
	news         sched.EventCount
}

// NewPool returns a pool for tracing arena. Entries that mutators log in inbox,
// which may be nil, count as work too.
func NewPool(arena heap.Arena, workers int, inbox *barrier.Queue) *Pool {
	p := &Pool{
		shared: workers > 1,
		inbox:  inbox,
		memory: arena.Memory,
		arrays: heap.NewScratch[heap.Slots](arena.Memory, int(arena.Capacity/ChunkSize)+1)[:0],
	}
	for range workers {
		stack := heap.NewList[heap.Address](arena.Memory)
		p.queues = append(p.queues, &Queue{stack: stack[:cap(stack)], pool: p})
	}
	return p
}

// Queue returns the queue of the worker with the given index.
func (p *Pool) Queue(worker int) *Queue { return p.queues[worker] }

// PushArray adds a run of more than ChunkSize of slots for any worker to scan.
func (p *Pool) PushArray(slots heap.Slots) {
	p.arraysMu.Lock()
	p.arrays = append(p.arrays, slots)
	p.arrayCount.Store(int64(len(p.arrays)))
	p.arraysMu.Unlock()
	p.wakeOne()
}

func (p *Pool) claimChunk() (chunk heap.Slots) {
	if p.arrayCount.Load() == 0 {
		return chunk
	}
	p.arraysMu.Lock()
	defer p.arraysMu.Unlock()
	last := len(p.arrays) - 1
	if last < 0 {
		return chunk
	}
	rest := &p.arrays[last]
	if chunk = rest.Take(ChunkSize); rest.Size() == 0 {
		p.arrays = p.arrays[:last]
		p.arrayCount.Store(int64(last))
	} else {
		p.wakeOne()
	}
	return chunk
}

func (p *Pool) receive(q *Queue) bool {
	if p.inbox == nil {
		return false
	}
	buffer := p.inbox.Take()
	if buffer == nil {
		return false
	}
	q.PushAll(buffer.Entries)
	p.inbox.Recycle(buffer)
	return true
}

// available reports whether there is work that any worker could take.
func (p *Pool) available() bool {
	for _, q := range p.queues {
		if q.offered.Load() > 0 {
			return true
		}
	}
	return p.arrayCount.Load() > 0 || p.inbox != nil && p.inbox.Pending() > 0
}

// Empty reports whether no work is left. No worker may be running.
func (p *Pool) Empty() bool {
	for _, q := range p.queues {
		if q.Len() > 0 {
			return false
		}
	}
	return !p.available()
}

// Discard drops all work. No worker may be running.
func (p *Pool) Discard() {
	for _, q := range p.queues {
		q.bottom, q.top = 0, 0
		q.offered.Store(0)
	}
	p.arrays = p.arrays[:0]
	p.arrayCount.Store(0)
	if p.inbox != nil {
		p.inbox.Discard()
	}
}

// Shrink gives back the memory of stacks that have grown large. They must be empty.
func (p *Pool) Shrink() {
	for _, q := range p.queues {
		if len(q.stack) > keptStack {
			spare := q.stack[keptStack:]
			p.memory.Uncommit(heap.SpanOf(heap.AddressOf(&spare[0]), heap.Size(len(spare))*heap.Word))
		}
	}
}

// Begin readies termination for a run in which every worker takes part.
func (p *Pool) Begin() { p.idle.Store(0) }

func (p *Pool) wakeOne() {
	if p.parked.Load() > 0 {
		p.news.AdvanceOne()
	}
}

// Finished is called by a worker that found no work. It waits, and reports
// whether all workers have run out; if not, there is something to Take.
//
// Only a worker that is not idle makes work, and it withdraws before it takes
// any, so all being idle means that none is left. No wake-up is lost:
//
//	parking worker     worker with news
//	parked++           publish work, or idle++
//	read the news      read parked
func (p *Pool) Finished(w *collector.Worker) bool {
	everyone := int32(len(p.queues))
	w.Jitter().Window()
	p.idle.Inc()
	for spins := 0; p.idle.Load() < everyone; spins++ {
		if p.available() {
			w.Jitter().Window()
			p.idle.Dec()
			return false
		}
		if spins >= idleSpins {
			seen := p.news.Read()
			p.parked.Inc()
			if p.idle.Load() < everyone && !p.available() {
				w.Jitter().Window()
				w.AwaitCount(&p.news, seen)
			}
			p.parked.Dec()
		}
	}
	if p.parked.Load() > 0 {
		p.news.Advance()
	}
	return true
}
