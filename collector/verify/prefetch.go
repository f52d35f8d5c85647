package verify

import "example.com/gclab/heap"

// prefetchStep is how many objects, or slots of an array, are prefetched at once.
const prefetchStep = 16

// prefetcher loads what the trace is about to read. It changes nothing but the speed.
type prefetcher struct{ lines []heap.Address }

// visits takes the rest of the queue. It loads the targets of its second step, and the objects of its third.
func (p *prefetcher) visits(queue []visit, visited *addressSet) {
	step := func(n int) []visit { return queue[min(n*prefetchStep, len(queue)):min((n+1)*prefetchStep, len(queue))] }
	for _, v := range step(2) {
		p.lines = append(p.lines, v.object, v.object.Plus(64))
	}
	for _, v := range step(1) {
		p.slots(v.object.Header().SlotsOf(v.object), visited)
	}
	p.flush()
}

func (p *prefetcher) slots(slots heap.Slots, visited *addressSet) {
	for i := range min(slots.Len(), prefetchStep) {
		if target := slots.At(i).Target(); target != 0 {
			word, _ := visited.locate(target)
			p.lines = append(p.lines, target, target.Plus(heap.ArrayBase), heap.AddressOf(word))
		}
	}
}

func (p *prefetcher) flush() {
	heap.Prefetch(p.lines)
	p.lines = p.lines[:0]
}
