package zgc

import (
	"example.com/gclab/collector"
	"example.com/gclab/heap"
)

// ageing chooses the tenuring threshold.
type ageing struct {
	// budget is how much may survive in the young generation.
	budget heap.Size
	limit  age
	// previous is what the last cycle found live, by age.
	previous [ages]heap.Size
}

// pagesPerAge is how much heap there must be for each age, since each needs pages of its own to copy into.
const pagesPerAge = 16

func newAgeing(capacity heap.Size, limit age) ageing {
	return ageing{budget: capacity / 8, limit: min(limit, age(min(max(1, capacity/granule/pagesPerAge), heap.Size(oldest))))}
}

// threshold is the first age at which survivors have stopped dying, or take too
// much room. So it rises when they die quickly and are few.
func (a *ageing) threshold(live [ages]heap.Size) age {
	previous, total := a.previous, heap.Size(0)
	a.previous = live
	for at := age(1); at < a.limit; at++ {
		if total += live[at]; total > a.budget || live[at] > 0 && live[at] >= previous[at-1].Percent(90) {
			return at
		}
	}
	return a.limit
}

// selectYoung relocates sparse pages to the next age, and has the others age where they stand.
func (z *generational) selectYoung(w *collector.Worker, promoteAll bool) {
	g := z.young
	var live [ages]heap.Size
	for _, p := range g.markedPages {
		bytes, _ := g.marks.Marked(p.Span)
		live[p.age] += bytes
	}
	threshold := z.ageing.threshold(live)
	next := func(a age) age {
		if promoteAll || a >= threshold {
			return tenured
		}
		return a + 1
	}
	for at, bytes := range live {
		if next(age(at)) == tenured {
			z.promoted.Add(uint64(bytes))
		}
	}
	for _, p := range g.selectRelocationSet(z.youngLimit, next) {
		if z.pages.ageInPlace(p, next(p.age)); p.age == tenured {
			z.flipped = append(z.flipped, p)
		}
	}
	// Marking leaves nils alone, so a store may pass one unnoticed: it has no colour,
	// or one that has come round to being good again. Relocate Start then acts as
	// the handshake after which no mutator is still making such a store.
	z.eachFlipped(w, makeNilsBad)
}

// rememberFlipped gives the pages that were promoted without copying what copies get as they are made.
func (z *generational) rememberFlipped(w *collector.Worker) {
	z.eachFlipped(w, func(object heap.Address) { z.remembered.addFlipped(object, z.palette.storeGood()) })
	z.flipped = z.flipped[:0]
}

func (z *generational) eachFlipped(leader *collector.Worker, visit func(object heap.Address)) {
	g := z.young
	g.share(leader, len(z.flipped), func(w *collector.Worker, i int) {
		for rest := z.flipped[i].used(); !rest.Empty(); w.Yield() {
			batch := g.marks.Bitmap.Gather(&rest, g.workers[w.Index].objects[:])
			heap.Prefetch(batch)
			for _, object := range batch {
				visit(object)
			}
		}
	})
}
