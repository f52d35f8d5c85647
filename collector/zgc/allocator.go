package zgc

import (
	"sync"

	"go.uber.org/atomic"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// checksPerHeap is how often the director is woken while a heap's worth is allocated.
const checksPerHeap = 16

// pageAllocator owns every page, and the mutators that are waiting for one.
type pageAllocator struct {
	env      *collector.Env
	geometry geometry
	// shared are the small and medium pages of each age that any thread may fill. Mutators allocate in eden's.
	shared [ages][large]atomic.Pointer[page]
	// cycles counts each generation's Mark Starts. It changes only in that pause.
	cycles [2]uint32
	// olds is not zero for the granules of old pages.
	olds heap.Map[atomic.Uint32]
	// needsCycle has the director check its rules.
	needsCycle collector.Signal

	mu       sync.Mutex
	granules granules
	all      []*page
	// positions holds one more than the place in all of each granule's page.
	positions heap.Map[uint32]
	stalls    []*stall
	// handedOut is the size of all pages ever given to mutators.
	handedOut, oldSize heap.Size
	// allocated is the part of those that mutators have taken as TLABs and objects.
	allocated heap.Size
	// attempts counts the cycles that end a stall or fail it.
	attempts  uint32
	thrashing bool
}

func newPageAllocator(env *collector.Env, arena heap.Arena) *pageAllocator {
	return &pageAllocator{
		env:        env,
		geometry:   geometryFor(arena.Capacity),
		needsCycle: collector.NewSignal(),
		granules:   newGranules(arena),
		olds:       heap.NewLazyMap[atomic.Uint32](arena, granule),
		positions:  heap.NewLazyMap[uint32](arena, granule),
	}
}

// allocate finds memory for a mutator, stalling if there is none. If it returns nothing, it says what ran out.
func (a *pageAllocator) allocate(m *mutator.Mutator, least, want heap.Size) (heap.Span, mutator.Resource) {
	class, size := a.geometry.classify(least)
	if size > a.granules.arena.Capacity {
		return heap.Span{}, mutator.HeapSpace
	}
	for {
		span, s, joined := a.allocateOrQueue(class, size, least, want)
		if s == nil {
			return span, ""
		}
		a.env.Stall(m, s.done)
		// A mutator that joined in the middle of the failed attempt may have dropped its data since that began.
		if s.exhausted != "" && joined != s.failedIn {
			return heap.Span{}, s.exhausted
		}
		if class == large && s.exhausted == "" {
			// The page is made only now, so that it is born in the current cycle.
			a.mu.Lock()
			span = a.newPage(large, eden, s.granted).allocate(least, want)
			a.allocated += span.Size()
			a.mu.Unlock()
			return span, ""
		}
	}
}

func (a *pageAllocator) allocateOrQueue(class sizeClass, size, least, want heap.Size) (given heap.Span, _ *stall, attempt uint32) {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer func() { a.allocated += given.Size() }()
	if class != large {
		if span := a.shared[eden][class].Load().allocate(least, want); !span.Empty() {
			return span, nil, 0
		}
	}
	// Nobody passes those who wait, or small requests could starve a large one.
	if len(a.stalls) == 0 {
		if memory := a.take(size); !memory.Empty() {
			// At gigabytes a second, a heap fills between two ticks of the director.
			if step := a.granules.arena.Capacity / checksPerHeap; (a.handedOut+size)/step != a.handedOut/step {
				a.needsCycle.Raise()
			}
			a.handedOut += size
			p := a.newPage(class, eden, memory)
			span := p.allocate(least, want)
			if class != large {
				a.shared[eden][class].Store(p)
			}
			return span, nil, 0
		}
	}
	return heap.Span{}, a.enqueue(class, size), a.attempts
}

// allocateForCopy finds room for a relocated object in a shared page. It never
// stalls, since it runs inside barriers, and returns nothing instead.
func (a *pageAllocator) allocateForCopy(object heap.Size, at age) (heap.Span, *page) {
	class, size := a.geometry.classify(object)
	for {
		current := a.shared[at][class].Load()
		if span := current.allocate(object, object); !span.Empty() {
			return span, current
		}
		if !a.replaceShared(class, at, size, current) {
			return heap.Span{}, nil
		}
	}
}

func (a *pageAllocator) replaceShared(class sizeClass, at age, size heap.Size, full *page) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.shared[at][class].Load() != full {
		return true
	}
	memory := a.take(size)
	if !memory.Empty() {
		a.shared[at][class].Store(a.newPage(class, at, memory))
	}
	return !memory.Empty()
}

// newTarget returns a small page for one relocating worker, or nil.
func (a *pageAllocator) newTarget(at age) *page {
	a.mu.Lock()
	defer a.mu.Unlock()
	if memory := a.take(granule); !memory.Empty() {
		return a.newPage(small, at, memory)
	}
	return nil
}

// share lets others use what relocation has left of a page, if that is more than they
// have. Mutators that are waiting get a young one, though it ages their objects early.
func (a *pageAllocator) share(p *page) {
	a.mu.Lock()
	defer a.mu.Unlock()
	at := p.age
	if at != tenured && a.waitingFor(p.class) >= 0 {
		at = eden
	}
	if p.room() <= a.shared[at][p.class].Load().room() {
		return
	}
	a.shared[at][p.class].Store(p)
	if at == eden && p.room() >= p.Size()/8 {
		a.handedOut += p.room()
		a.wakeClass(p.class)
	}
}

func (a *pageAllocator) take(size heap.Size) heap.Span {
	memory := a.granules.take(size)
	a.env.SetUsed(a.granules.used)
	return memory
}

func (a *pageAllocator) newPage(class sizeClass, at age, memory heap.Span) *page {
	p := &page{Span: memory, class: class}
	a.setAge(p, at)
	p.born = a.cycles[at.generation()]
	p.top.Store(uint64(memory.Start))
	a.all = append(a.all, p)
	a.place(p, len(a.all)-1)
	return p
}

// place records p's position in the list, or -1 for none.
func (a *pageAllocator) place(p *page, position int) {
	p.position = position
	entries := a.positions.Over(p.Span)
	for i := range entries {
		entries[i] = uint32(position + 1)
	}
}

// free gives up a page, to a waiting mutator if there is one.
func (a *pageAllocator) free(p *page) {
	a.env.Freed(p.used())
	a.mu.Lock()
	defer a.mu.Unlock()
	last := len(a.all) - 1
	a.all[p.position] = a.all[last]
	a.place(a.all[last], p.position)
	a.place(p, -1)
	a.all[last], a.all = nil, a.all[:last]
	a.setAge(p, eden)
	a.granules.give(p.Span)
	a.env.SetUsed(a.granules.used)
	a.satisfyStalls()
}

// pageOf returns the page that holds an address, or nil. It is for pauses.
func (a *pageAllocator) pageOf(address heap.Address) *page {
	if position := *a.positions.At(address); position > 0 {
		return a.all[position-1]
	}
	return nil
}
