package zgc

import (
	"sync/atomic"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// slotSet has a bit for each old slot, and a flag for each granule that may have any set.
type slotSet struct {
	bits  heap.Bitmap
	flags heap.Map[uint32]
}

// add may leave the flag behind the bit for a moment. A granule is drained only
// after a pause, or the end of a page's relocation, has waited for those who add to it.
func (s *slotSet) add(slot heap.Address) {
	if s.bits.Claim(slot) && !s.flagged(slot) {
		atomic.StoreUint32(s.flags.At(slot), 1)
	}
}

func (s *slotSet) flagged(a heap.Address) bool { return atomic.LoadUint32(s.flags.At(a)) != 0 }

func (s *slotSet) anyIn(page heap.Span) bool {
	for !page.Empty() {
		if s.flagged(page.Take(granule).Start) {
			return true
		}
	}
	return false
}

// drain visits the slots of one granule in batches, and forgets them. Nobody may be adding any there.
func (s *slotSet) drain(memory heap.Span, visit func([]heap.Address)) {
	if !s.flagged(memory.Start) {
		return
	}
	var batch [steal.Batch]heap.Address
	for rest := memory; !rest.Empty(); {
		visit(s.bits.Gather(&rest, batch[:]))
	}
	s.bits.Clear(memory)
	atomic.StoreUint32(s.flags.At(memory.Start), 0)
}

// rememberedSet is the old slots that may point to young objects. Mutators add
// to the current set. Young Mark Start swaps the two, and that marking empties the
// previous one, adding again what still points to a young object.
type rememberedSet struct {
	current, previous slotSet
	mayBeYoung        func(heap.Pointer) bool

	scanned *metrics.Counter
	size    *metrics.Gauge
}

func newRememberedSet(env *collector.Env, arena heap.Arena, mayBeYoung func(heap.Pointer) bool) *rememberedSet {
	newSet := func() slotSet { return slotSet{heap.NewBitmap(arena), heap.NewLazyMap[uint32](arena, granule)} }
	return &rememberedSet{
		current: newSet(), previous: newSet(), mayBeYoung: mayBeYoung,
		size:    collector.RememberedSize(env),
		scanned: env.Counters.Counter("remembered_slots_scanned", "Old slots that young marking took for roots."),
	}
}

func (r *rememberedSet) swap() { r.current, r.previous = r.previous, r.current }

func (r *rememberedSet) add(slot heap.Slot) { r.current.add(slot.Address()) }

func (r *rememberedSet) has(slot heap.Slot) bool {
	return r.current.bits.IsSet(slot.Address()) || r.previous.bits.IsSet(slot.Address())
}

// addPromoted remembers what it must of a copy that has just become old.
func (r *rememberedSet) addPromoted(object heap.Address) {
	slots := object.Header().SlotsOf(object)
	for slot := slots.First; slot < slots.End; slot = slot.Next() {
		if p := slot.Load(); p.Address() != 0 && r.mayBeYoung(p) {
			r.add(slot)
		}
	}
}

// addFlipped is addPromoted for an object that mutators have had all along. A
// slot that is good was stored into since Relocate Start, and so is remembered.
// Any other is made never good, or its colour would come round to being good again.
func (r *rememberedSet) addFlipped(object heap.Address, good heap.Colour) {
	slots := object.Header().SlotsOf(object)
	for slot := slots.First; slot < slots.End; slot = slot.Next() {
		if p := slot.Load(); p.Colour() != good && p.Colour()&neverGood != neverGood {
			slot.CompareAndSwap(p, p|heap.Pointer(neverGood))
		}
	}
	r.addPromoted(object)
}

// takenBits are the remembered slots of a page, in the current set and in the previous one.
type takenBits [2][]heap.Address

// take removes the slots of an old page that is about to be relocated or freed.
func (r *rememberedSet) take(page heap.Span) (taken takenBits) {
	for rest := page; !rest.Empty(); {
		memory := rest.Take(granule)
		for i, set := range [...]*slotSet{&r.current, &r.previous} {
			set.drain(memory, func(slots []heap.Address) { taken[i] = append(taken[i], slots...) })
		}
	}
	return taken
}

// follow remembers the taken slots at their objects' new places. Those of dead objects go.
func (r *rememberedSet) follow(taken takenBits, f *forwarding, marks heap.Bitmap) {
	for i, set := range [...]*slotSet{&r.current, &r.previous} {
		object, searched := heap.Address(0), f.page.Start
		for _, slot := range taken[i] {
			object, searched = max(object, marks.Last(heap.Span{Start: searched, End: slot})), slot
			if object == 0 {
				continue
			}
			if to := f.find(object); slot.Since(object) < to.ObjectSize() {
				set.add(to.Plus(slot.Since(object)))
			}
		}
	}
}

// scanRemembered gives young marking the old slots that may point to young objects.
//
// Old relocation may be under way. A page that has slots to scan is finished
// first, which takes them to where their objects are now. No relocation can be
// part way through a page at Mark Start, since none polls there.
//
//	young marking    old worker
//	read the flags   claim the page
//	read the claim   take its slots, which clears the flags
//
// So a scan that finds the flags cleared by a worker finds the claim, and waits.
func (z *generational) scanRemembered(leader *collector.Worker) {
	g, r := z.young, z.remembered
	// The set outlasts this scan, since the next major collection needs the turn before it can reset it.
	if z.moving.Load() {
		for i := range z.old.set.forwardings {
			if f := &z.old.set.forwardings[i]; r.previous.anyIn(f.page.Span) || f.claimed.Load() {
				z.old.complete(g.workers[0].own, f)
				leader.Yield()
			}
		}
	}
	before := r.scanned.Load()
	g.share(leader, z.pages.reach(), func(w *collector.Worker, i int) {
		tracer := g.marker.Tracer(w.Index)
		r.previous.drain(heap.SpanOf(z.arena.Start.Plus(heap.Size(i)*granule), granule), func(slots []heap.Address) {
			heap.Prefetch(slots)
			for _, slot := range slots {
				tracer.Push(z.rememberedTarget(w, heap.Slot(slot)))
			}
			r.scanned.Add(uint64(len(slots)))
			// Old marking must not wait for a long scan to let its pauses in.
			w.Yield()
		})
	})
	r.size.Set(r.scanned.Load() - before)
}

// rememberedTarget repairs a remembered slot, makes it bad to store into, and returns its object.
// A slot that has been stored into since Mark Start needs nothing: that store
// logged what it overwrote, and remembered the slot anew.
func (z *generational) rememberedTarget(w *collector.Worker, slot heap.Slot) heap.Address {
	p := slot.Load()
	if p.Colour() == z.palette.storeGood() {
		return 0
	}
	if p.Address() == 0 {
		z.heal(slot, p, heap.Pointer(neverGood))
		return 0
	}
	object := z.current(z.young.workers[w.Index].own, p)
	z.heal(slot, p, object.Coloured(z.healed()))
	if !z.pages.isOld(object) {
		z.remembered.add(slot)
	}
	return object
}
