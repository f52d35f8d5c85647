package zgc

import (
	"cmp"
	"slices"

	"example.com/gclab/heap"
)

// candidate is a page with what marking found in it.
type candidate struct {
	page    *page
	live    heap.Size
	objects int
	// next is the age that its objects will have.
	next age
}

// selectRelocationSet frees the empty pages and gives forwarding tables to the
// sparse ones. It returns the rest. Pages whose objects will differ in age are weighed apart.
func (g *generation) selectRelocationSet(limit int, next func(age) age) (staying []*page) {
	var movable [large][ages][]candidate
	g.found = 0
	for _, p := range g.markedPages {
		live, objects := g.marks.Marked(p.Span)
		g.found += live
		switch g.pages.setLive(p, live); {
		case objects == 0:
			if g.id == old {
				g.remembered.take(p.Span)
			}
			g.pages.free(p)
		case p.class != large:
			at := next(p.age)
			movable[p.class][at] = append(movable[p.class][at], candidate{p, live, objects, at})
		default:
			staying = append(staying, p)
		}
	}
	groups := slices.Concat(movable[medium][:], movable[small][:])
	chosen, rest, freed := choose(groups, limit)
	// A stall that outlasts a cycle of the whole heap is out of memory, so no garbage is too little to compact then.
	if waiting := g.pages.usage().firstStall; g.desperate && g.references != nil && waiting != nil && freed < waiting.size {
		chosen, rest, _ = choose(groups, 0)
	}
	g.set.install(chosen)
	g.reportLive()
	return append(staying, rest...)
}

// choose splits groups of like pages into those to relocate and the rest. It also returns the least that this will free.
func choose(groups [][]candidate, limit int) (chosen []candidate, rest []*page, freed heap.Size) {
	for _, group := range groups {
		worth, targets := worthRelocating(group, limit)
		chosen = append(chosen, worth...)
		for _, c := range worth[targets:] {
			freed += c.page.Size()
		}
		for _, c := range group[len(worth):] {
			rest = append(rest, c.page)
		}
	}
	return chosen, rest, freed
}

// reportLive sums what the generations' last markings found. It is called with young cycles kept out.
func (z *core) reportLive() {
	var live heap.Size
	for _, g := range z.generations {
		live += g.found
	}
	z.live.Store(uint64(live))
	z.env.Collected(live)
}

// worthRelocating sorts pages of one size by live bytes, and returns the longest
// prefix whose last extension frees more than limit percent of the pages that it adds,
// with the number of pages that its objects may need.
func worthRelocating(pages []candidate, limit int) ([]candidate, int) {
	slices.SortFunc(pages, func(a, b candidate) int { return cmp.Compare(a.live, b.live) })
	var live heap.Size
	chosen, chosenTargets := 0, 0
	for i, c := range pages {
		if c.page.Size()-c.live <= c.page.Size().Percent(limit) {
			break
		}
		// A target page may be left with a gap as large as its largest object.
		usable := c.page.Size() - c.page.Size()/8
		live += c.live
		targets := int((live + usable - 1) / usable)
		if added := i + 1 - chosen; (added-(targets-chosenTargets))*100 > added*limit {
			chosen, chosenTargets = i+1, targets
		}
	}
	return pages[:chosen], chosenTargets
}
