package custom

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// A part is one mutator's share. All that it writes is inside it, between the
// paddings, since parts are allocated side by side.
type part[P mutator.Path] struct {
	_ [64]byte
	*model
	m      mutator.Fast[P]
	random workload.Random
	graph  graph[P]
	// context is long-lived data, which the objects that this operation keeps refer to.
	context mutator.Local
	keepers [maxClasses]keeper
	huge    table
	owed    work
	// sinceHuge is the bytes that count towards the next humongous array.
	sinceHuge heap.Size
	tally
	_ [64]byte
}

// A tally is what a part has done.
type tally struct {
	askedBytes, graphBytes      heap.Size
	ops, burstOps, burstObjects uint64
	objects, unallocated        uint64
	reads, writes, hugeArrays   uint64
	bytes                       heap.Size
	bySize, byLifetime          [maxClasses]uint64
}

func (p *part[P]) start(model *model, random workload.Random, size heap.Size, shared map[int]mutator.Global) workload.Part {
	m := p.m
	p.model, p.random, p.askedBytes = model, random, size
	p.graph = newGraph(m, model, &p.random, size)
	p.graphBytes = p.graph.bytes
	p.context = m.Hold(p.graph.anyOf(p.graph.data))
	for i := range model.Lifetimes {
		p.keepers[i] = p.newKeeper(i, shared)
	}
	if h := model.Humongous; h != nil {
		p.huge = newTable(m.Plain(), h.Live)
		for range h.Live {
			p.allocateHuge()
		}
		p.hugeArrays = 0
	}
	return p
}

func (p *part[P]) done() *tally { return &p.tally }

func (p *part[P]) Op(i uint64) (sum uint64) {
	w, bursting := p.calm, p.Burst != nil && int(i)%p.Burst.Every >= p.Burst.Every-p.Burst.Ops
	if bursting {
		w = p.burst
	}
	objects, reads, writes := p.owed.objects.take(w.objects), p.owed.reads.take(w.reads), p.owed.writes.take(w.writes)
	if p.ops++; bursting {
		p.burstOps, p.burstObjects = p.burstOps+1, p.burstObjects+objects
	}
	for range reads {
		sum += p.graph.follow(p.graph.anyEdge())
		p.reads++
	}
	for range writes {
		p.graph.rewire(p.graph.anyEdge())
		p.writes++
	}
	p.m.Poll()
	return sum + p.makeObjects(objects)
}

func (p *part[P]) makeObjects(count uint64) (sum uint64) {
	m := p.m
	m.Set(p.context, p.graph.anyOf(p.graph.data))
	frame := m.Enter()
	chain, field := m.Hold(mutator.Nil), m.Hold(mutator.Nil)
	for range count {
		class, length := p.drawLength(p.random.Next())
		fate, stamp := p.random.Next(), p.random.Next()
		lifetime := p.lifetimes.pick(uint32(fate))
		k := &p.keepers[lifetime]
		p.objects++
		p.bySize[class]++
		p.byLifetime[lifetime]++
		switch holder := p.holds(int(p.objects)); {
		case !k.temporary():
			sum += p.keep(k, length, stamp)
		case p.replaced.met(uint32(fate >> 32)):
			sum += p.scalarReplace(holder, length, stamp, chain, field)
			continue
		case holder:
			// An operation's temporaries are linked, and so alive until it ends.
			object := newHolder(m.Plain(), length)
			m.StoreElement(object, 0, m.Get(chain))
			m.Set(chain, object)
			sum += uint64(holderLength(m.Plain(), object))
		default:
			sum += digestData(m.Plain(), newData(m.Plain(), length, stamp))
		}
		p.bytes += sizeOf(length)
		for p.sinceHuge += sizeOf(length); p.sinceHuge >= p.humongousGap; p.sinceHuge -= p.humongousGap {
			sum += p.allocateHuge()
		}
	}
	m.Leave(frame)
	return sum
}

// scalarReplace does what a compiler makes of a temporary that does not escape: its
// reference goes in a slot of the frame, and its data in variables. The result is the same.
func (p *part[P]) scalarReplace(holder bool, length int, stamp uint64, chain, field mutator.Local) uint64 {
	p.m.Poll()
	p.unallocated++
	if holder {
		p.m.Set(field, p.m.Get(chain))
		return uint64(length)
	}
	return mix(length, stamp, stamp)
}

// allocateHuge returns the digest of the array that dies: the oldest, or the new one if none are kept.
func (p *part[P]) allocateHuge() uint64 {
	m := p.m
	dying := newData(m.Plain(), p.humongousLength, p.random.Next())
	if p.huge.length > 0 {
		dying = m.SwapElement(m.Get(p.huge.array), int(p.hugeArrays%uint64(p.huge.length)), dying)
	}
	p.hugeArrays++
	return digestData(m.Plain(), dying)
}

func (p *part[P]) Finish() uint64 {
	m, sum := p.m, p.graph.digest()
	for i := range p.Lifetimes {
		sum += p.drain(&p.keepers[i])
	}
	for i := range p.huge.length {
		m.Poll()
		sum += digestData(m.Plain(), m.LoadElement(m.Get(p.huge.array), i))
	}
	return sum
}
