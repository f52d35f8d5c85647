package zgc

import "example.com/gclab/heap"

// beginCycle, at Mark Start, makes all of a generation's pages part of its cycle.
func (a *pageAllocator) beginCycle(g generationID) {
	a.cycles[g]++
	for at := range ages {
		if at.generation() == g {
			a.shared[at][small].Store(nil)
			a.shared[at][medium].Store(nil)
		}
	}
}

// appendCollected appends the pages that are part of a generation's cycle.
func (a *pageAllocator) appendCollected(pages []*page, g generationID) []*page {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, p := range a.all {
		if p.age.generation() == g && p.born != a.cycles[g] {
			pages = append(pages, p)
		}
	}
	return pages
}

func (a *pageAllocator) isOld(address heap.Address) bool { return a.olds.At(address).Load() != 0 }

func (a *pageAllocator) setAge(p *page, at age) {
	if at.generation() != p.age.generation() {
		flags := a.olds.Over(p.Span)
		for i := range flags {
			flags[i].Store(uint32(at.generation()))
		}
		if p.born = a.cycles[at.generation()]; at == tenured {
			a.oldSize += p.Size()
		} else {
			a.oldSize -= p.Size()
		}
	}
	p.age = at
}

// ageInPlace gives a page that is not being relocated its next age.
func (a *pageAllocator) ageInPlace(p *page, at age) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.setAge(p, at)
}

// renew makes a page that is about to be compacted in place a new one.
func (a *pageAllocator) renew(p *page, at age) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.setAge(p, at)
	p.born = a.cycles[at.generation()]
}

// compacted ends that, with only live objects below the top.
func (a *pageAllocator) compacted(p *page, top heap.Address) {
	a.mu.Lock()
	defer a.mu.Unlock()
	p.top.Store(uint64(top))
	p.moved.Store(0)
	p.dead = 0
}

func (a *pageAllocator) setLive(p *page, live heap.Size) {
	a.mu.Lock()
	defer a.mu.Unlock()
	p.dead = p.used().Size().Minus(live)
}
