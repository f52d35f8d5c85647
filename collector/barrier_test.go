package collector_test

import (
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/epsilon"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/refcount"
	"example.com/gclab/collector/serial"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// BenchmarkBarrier gives the time of one access to an old object that is in the
// cache, between collections. A near store points within a region; a far one
// points from old to young, and finds its card dirty or its slot remembered.
func BenchmarkBarrier(b *testing.B) {
	for _, c := range []struct {
		name    string
		design  collector.Design
		options map[string]string
	}{
		{"none", epsilon.Design(), nil},
		{"card mark", serial.Design(), nil},
		{"g1 classic", g1.Design(), map[string]string{"g1.barrier": "classic"}},
		{"g1 two-tables", g1.Design(), map[string]string{"g1.barrier": "two-tables"}},
		{"zgc", zgc.Design(), map[string]string{"zgc.director-interval": "0s"}},
		{"zgc-gen", zgc.GenerationalDesign(), map[string]string{"zgc-gen.director-interval": "0s"}},
		{"refcount", refcount.Design(), nil},
	} {
		h := collectortest.StartUnverified(b, c.design, collector.Config{Heap: 64 * heap.MiB, Options: c.options})
		for i, access := range []string{"load", "near store", "far store"} {
			for _, path := range []string{"specialised", "plain"} {
				b.Run(c.name+"/"+access+"/"+path, func(b *testing.B) {
					h.Do(func(m *mutator.Mutator) {
						passes := passesOn(m.General())
						if path == "specialised" {
							passes = mutator.Specialise(m, passesOn, mutator.On(passesOn[mutator.NoBarrier]), mutator.On(passesOn[mutator.CardBarrier]),
								mutator.On(passesOn[mutator.CrossingBarrier]), mutator.On(passesOn[mutator.SlotBitBarrier]),
								mutator.On(passesOn[mutator.ColourBarrier]), mutator.On(passesOn[mutator.ColourStoreBarrier]))
						}
						repeat(b, m, h.Node, passes[i])
					})
				})
			}
		}
	}
}

// pass makes one access to each old node.
type pass func(n collectortest.Node, old []mutator.Ref, young mutator.Ref)

func repeat(b *testing.B, m *mutator.Mutator, n collectortest.Node, each pass) {
	b.Helper()
	const nodes = 512
	list := n.List(m, nodes, 0)
	m.Collect(mutator.Full)
	young := n.New(m, 0)
	var old []mutator.Ref
	for node := m.Get(list); node != mutator.Nil; node = m.Load(node, n.Next) {
		old = append(old, node)
	}
	b.ResetTimer()
	for done := 0; done < b.N; done += nodes {
		each(n, old, young)
	}
}

// passesOn is not inlined, since Go would then copy its closures and inline nothing into the copies.
//
//go:noinline
func passesOn[P mutator.Path](m mutator.Fast[P]) [3]pass {
	return [...]pass{
		func(n collectortest.Node, old []mutator.Ref, _ mutator.Ref) {
			seen, next := mutator.Nil, n.Next
			for _, node := range old {
				seen ^= m.Load(node, next)
			}
			m.SetWord(old[0], n.Value, uint64(seen))
		},
		func(n collectortest.Node, old []mutator.Ref, _ mutator.Ref) {
			other := n.Other
			for _, node := range old {
				m.Store(node, other, node)
			}
		},
		func(n collectortest.Node, old []mutator.Ref, young mutator.Ref) {
			other := n.Other
			for _, node := range old {
				m.Store(node, other, young)
			}
		},
	}
}
