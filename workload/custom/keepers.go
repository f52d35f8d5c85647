package custom

import (
	"math"

	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// leakChunk is the length of a leak's tables. The last slot of each leads to the one before.
const leakChunk = 1024

// A keeper holds the objects of one lifetime. For temporaries it is empty.
type keeper struct {
	Lifetime
	table
	// next is the slot of the oldest object, or a leak's first free one.
	next int
}

func (m *model) tableLength(lifetime int) int { return int(math.Round(m.kept(lifetime))) }

// fill returns a lifetime's table as it is in the steady state.
func fill[P mutator.Path](m *model, mu mutator.Fast[P], lifetime int, random *workload.Random, context mutator.Local) table {
	t := newTable(mu.Plain(), m.tableLength(lifetime))
	for slot := range t.length {
		_, length := m.drawLength(random.Next())
		object := newKept(m, mu, slot, length, random.Next(), context)
		mu.StoreElement(mu.Get(t.array), slot, object)
	}
	return t
}

// prepareShared fills the shared lifetimes' tables. A run's seed is not known yet, so they start alike in every run.
func (m *model) prepareShared(mu *mutator.Mutator) map[int]mutator.Global {
	defer mu.Leave(mu.Enter())
	shared, random, nothing := map[int]mutator.Global{}, workload.NewRandom(math.MaxUint64), mu.Hold(mutator.Nil)
	for i, l := range m.Lifetimes {
		if l.Shared {
			shared[i] = mu.NewGlobal(mu.Get(fill(m, mu.General(), i, &random, nothing).array))
		}
	}
	return shared
}

func (p *part[P]) newKeeper(lifetime int, shared map[int]mutator.Global) keeper {
	m, k := p.m, keeper{Lifetime: p.Lifetimes[lifetime]}
	switch {
	case k.Shared:
		array := m.LoadGlobal(shared[lifetime])
		k.table = table{m.Hold(array), holderLength(m.Plain(), array)}
	case k.Forever:
		k.table = newTable(m.Plain(), leakChunk)
	case k.Ops > 0:
		k.table = fill(p.model, m, lifetime, &p.random, p.context)
	}
	return k
}

// keep makes an object, and returns the digest of the one that it replaces.
func (p *part[P]) keep(k *keeper, length int, stamp uint64) uint64 {
	m, slot := p.m, p.slotFor(k)
	object := newKept(p.model, m, slot, length, stamp, p.context)
	array := m.Get(k.array)
	if k.Shared {
		return digestKept(p.model, m, slot, m.SwapElement(array, slot, object))
	}
	replaced := m.LoadElement(array, slot)
	m.StoreElement(array, slot, object)
	return digestKept(p.model, m, slot, replaced)
}

// slotFor takes a random slot unless told otherwise, which makes lifetimes exponential.
func (p *part[P]) slotFor(k *keeper) int {
	switch m := p.m; {
	case k.Forever && k.next == leakChunk-1:
		chunk := newHolder(m.Plain(), leakChunk)
		m.StoreElement(chunk, leakChunk-1, m.Get(k.array))
		m.Set(k.array, chunk)
		k.next = 0
	case k.Fixed && k.next == k.length:
		k.next = 0
	case !k.Fixed && !k.Forever:
		return p.random.Below(k.length)
	}
	k.next++
	return k.next - 1
}

// drain empties a keeper, so that of the mutators that share it only one reads each object.
func (p *part[P]) drain(k *keeper) (sum uint64) {
	for m, slot := p.m, 0; slot < k.length; slot++ {
		m.Poll()
		object := m.SwapElement(m.Get(k.array), slot, mutator.Nil)
		if k.Forever && slot == leakChunk-1 && object != mutator.Nil {
			m.Set(k.array, object)
			slot = -1
			continue
		}
		sum += digestKept(p.model, m, slot, object)
	}
	return sum
}
