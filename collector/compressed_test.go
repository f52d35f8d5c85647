//go:build !race

package collector_test

import (
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/semispace"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Both designs soon use addresses in the upper half, where a narrow reference has its top bit set.
func TestHeapsOnEitherSideOfTheLimitOfCompressionKeepTheirObjects(t *testing.T) {
	const nodes, largest = 100, 32*heap.GiB - 32*heap.MiB
	for _, design := range []collector.Design{g1.Design(), semispace.Design()} {
		for size, want := range map[heap.Size]heap.Size{largest: 4, largest + heap.MiB: 8} {
			t.Run(design.Name+"/"+want.String(), func(t *testing.T) {
				h := collectortest.StartUnverified(t, design, collector.Config{Heap: size})
				h.Do(func(m *mutator.Mutator) {
					list := h.Node.List(m, nodes, 0)
					m.Collect(mutator.Young)
					kept := 0
					for node := m.Get(list); node != mutator.Nil; node = m.Load(node, h.Node.Next) {
						kept++
					}
					h.Expect(kept == nodes && m.ReferenceSize() == want, "%d nodes are left, with references of %v", kept, m.ReferenceSize())
				})
			})
		}
	}
}
