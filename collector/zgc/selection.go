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
	var sparse [large][ages][]candidate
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
		case p.class != large && p.Size()-live > p.Size().Percent(limit):
			at := next(p.age)
			sparse[p.class][at] = append(sparse[p.class][at], candidate{p, live, objects, at})
		default:
			staying = append(staying, p)
		}
	}
	var chosen []candidate
	for _, class := range [...]sizeClass{medium, small} {
		for _, group := range sparse[class] {
			worth := worthRelocating(group, limit)
			chosen = append(chosen, worth...)
			for _, c := range group[len(worth):] {
				staying = append(staying, c.page)
			}
		}
	}
	g.set.install(chosen)
	g.reportLive()
	return staying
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
// prefix whose last extension frees more than limit percent of the pages that it adds.
func worthRelocating(pages []candidate, limit int) []candidate {
	slices.SortFunc(pages, func(a, b candidate) int { return cmp.Compare(a.live, b.live) })
	var live heap.Size
	chosen, chosenTargets := 0, 0
	for i, c := range pages {
		// A target page may be left with a gap as large as its largest object.
		usable := c.page.Size() - c.page.Size()/8
		live += c.live
		targets := int((live + usable - 1) / usable)
		if added := i + 1 - chosen; (added-(targets-chosenTargets))*100 > added*limit {
			chosen, chosenTargets = i+1, targets
		}
	}
	return pages[:chosen]
}
