package marksweep_test

import (
	"testing"

	"go.uber.org/goleak"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/marksweep"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestConformance(t *testing.T) { collectortest.Run(t, marksweep.Design()) }

func TestOnlyCompactionCuresFragmentation(t *testing.T) {
	for every, fits := range map[string]bool{"0": false, "5": true} {
		h := collectortest.Start(t, marksweep.Design(), collector.Config{Heap: 8 * heap.MiB, Options: map[string]string{"marksweep.compact-every": every}})
		h.Do(func(m *mutator.Mutator) {
			list := h.Node.List(m, 240, int(32_000/h.Node.Class.Size()))
			err := m.Try(func() { m.NewByteArray(int(3 * heap.MiB)) })
			h.Expect(fits == (err == nil), "compacting every %s, a large array among small gaps gave %v", every, err)
			h.Expect(h.Node.IsList(m, m.Get(list), 240), "the list changed")
		})
	}
}
