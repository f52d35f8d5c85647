package zgc

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
)

// relocate returns the one current copy of an object in the relocation set,
// making it if nobody has. It is the load barrier's part in relocation.
func (g *generation) relocate(own *thread, f *forwarding, object heap.Address) heap.Address {
	if to := f.find(object); to != 0 {
		return to
	}
	// Not even the object's size may be read without retaining the page.
	g.env.Jitter.Window()
	if f.retain() {
		g.env.Jitter.Window()
		size := object.ObjectSize()
		to, won := g.copyToShared(f, object, size)
		if won {
			f.page.moved.Add(uint64(size))
			own.relocatedObjects.Add(1)
			own.relocatedBytes.Add(uint64(size))
		}
		f.release()
		if to != 0 {
			return to
		}
	}
	// A barrier cannot stall for memory.
	g.env.RelocationStall(own.barrier, func() { g.complete(own, f) })
	return f.find(object)
}

// complete relocates a whole page, in place if need be, or waits for its
// claimant, who does not poll until that is done.
func (g *generation) complete(own *thread, f *forwarding) {
	if f.claimed.CompareAndSwap(false, true) {
		var r relocator
		own.relocatedBytes.Add(uint64(g.relocatePage(&r, f)))
		g.retireTargets(&r)
	}
	g.env.Wait(f.done)
}

func (g *generation) refuses() bool { return !g.desperate && g.env.Refusals.Next() }

// move copies an object and offers the copy. It returns the copy that counts.
func (g *generation) move(f *forwarding, object heap.Address, to heap.Span) heap.Address {
	heap.Move(to.Start, object, to.Size())
	if f.promotes {
		makeSlotsBad(to.Start)
	}
	g.env.Jitter.Window()
	winner := f.insert(object, to.Start)
	if f.promotes && winner == to.Start {
		g.remembered.addPromoted(to.Start)
	}
	return winner
}

// copyToShared returns the copy that counts and whether it is this one, or zero for lack of memory.
func (g *generation) copyToShared(f *forwarding, object heap.Address, size heap.Size) (to heap.Address, won bool) {
	if g.refuses() {
		return 0, false
	}
	span, p := g.pages.allocateForCopy(size, f.age)
	if p == nil {
		return 0, false
	}
	if to = g.move(f, object, span); to != span.Start {
		p.retract(span)
	}
	return to, to == span.Start
}

// relocator is what one thread needs to relocate whole pages.
type relocator struct {
	targets          [ages]target
	objects, entries [steal.Batch]heap.Address
}

// target is a small page that one thread fills, and what is left of it.
type target struct {
	page *page
	room heap.Span
}

func (t *target) publish() {
	if t.page != nil {
		t.page.top.Store(uint64(t.room.Start))
	}
}

func (t *target) replace(p *page, room heap.Span) {
	t.publish()
	t.page, t.room = p, room
}

// heapPerRelocator limits the workers that relocate, since each leaves a page partly
// filled. In a small heap, many would spread a few live objects over every page.
const heapPerRelocator = 32 * granule

func (g *generation) relocateSet(leader *collector.Worker) {
	during := collector.During(g.prefix + relocatePhase)
	g.shareAmong(int(max(1, g.arena.Capacity/heapPerRelocator)), leader, len(g.set.forwardings), func(w *collector.Worker, i int) {
		if f := &g.set.forwardings[i]; f.claimed.CompareAndSwap(false, true) {
			g.copied.Add(uint64(g.relocatePage(&g.workers[w.Index].relocator, f)))
		}
		w.Breakpoint(during)
	})
	leader.Breakpoint(during) // if there were no pages
	for i := range g.workers {
		g.retireTargets(&g.workers[i].relocator)
	}
	// Barriers may have claimed some pages.
	for i := range g.set.forwardings {
		g.env.Wait(g.set.forwardings[i].done)
	}
}

// relocatePage moves every marked object that is still in a claimed page, and returns their size.
func (g *generation) relocatePage(r *relocator, f *forwarding) (moved heap.Size) {
	p, t := f.page, &r.targets[f.age]
	var remembered takenBits
	if g.id == old {
		remembered = g.remembered.take(p.Span)
	}
	// inPlace is what is left of the page itself, once there is nowhere else to go.
	var inPlace heap.Span
	for rest := p.used(); !rest.Empty(); {
		batch, before := g.marks.Bitmap.Gather(&rest, r.objects[:]), moved
		for i, object := range batch {
			r.entries[i] = f.locate(object)
		}
		heap.Prefetch(batch)
		heap.Prefetch(r.entries[:len(batch)])
		for _, object := range batch {
			if inPlace.End == 0 {
				size, ok := g.copyOut(t, f, object)
				if moved += size; ok {
					continue
				}
				f.close()
				inPlace = p.Span
				g.pages.renew(p, f.age)
			}
			moved += g.slide(f, object, &inPlace)
		}
		p.moved.Add(uint64(moved - before))
	}
	f.close()
	if g.id == old {
		g.remembered.follow(remembered, f, g.marks.Bitmap)
	}
	if inPlace.End == 0 {
		g.pages.free(p)
	} else {
		g.reuse(t, p, inPlace)
	}
	t.publish()
	f.finish()
	return moved
}

// copyOut returns the bytes that it moved, which is none if someone else did, and false for lack of memory.
func (g *generation) copyOut(t *target, f *forwarding, object heap.Address) (moved heap.Size, ok bool) {
	if g.refuses() {
		return 0, false
	}
	size := object.ObjectSize()
	if size > t.room.Size() || f.page.class == medium {
		if f.find(object) != 0 {
			return 0, true
		}
		var next *page
		if f.page.class == small {
			next = g.pages.newTarget(f.age)
		}
		if next == nil {
			to, won := g.copyToShared(f, object, size)
			if !won {
				size = 0
			}
			return size, to != 0
		}
		t.replace(next, next.Span)
	}
	// Mutators get few objects first, so copying before looking is the cheaper order.
	if g.move(f, object, heap.SpanOf(t.room.Start, size)) != t.room.Start {
		return 0, true
	}
	t.room.Start = t.room.Start.Plus(size)
	return size, true
}

// slide moves an object down within its closed page. Objects come in rising
// order, so it lands only on memory that has been dealt with.
func (g *generation) slide(f *forwarding, object heap.Address, room *heap.Span) (moved heap.Size) {
	if f.find(object) != 0 {
		return 0
	}
	to := room.Take(object.ObjectSize())
	g.move(f, object, to)
	return to.Size()
}

// reuse makes a page that was compacted in place the next target.
func (g *generation) reuse(t *target, p *page, room heap.Span) {
	g.inPlace.Inc()
	g.env.Freed(room)
	g.pages.compacted(p, room.Start)
	if p.class == medium {
		g.pages.share(p)
	} else {
		t.replace(p, room)
	}
}

func (g *generation) retireTargets(r *relocator) {
	for i := range r.targets {
		if p := r.targets[i].page; p != nil {
			r.targets[i].replace(nil, heap.Span{})
			g.pages.share(p)
		}
	}
}
