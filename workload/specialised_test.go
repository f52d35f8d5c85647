package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/cms"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/epsilon"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/markcompact"
	"example.com/gclab/collector/marksweep"
	"example.com/gclab/collector/parallel"
	"example.com/gclab/collector/refcount"
	"example.com/gclab/collector/semispace"
	"example.com/gclab/collector/serial"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
	"example.com/gclab/workload/custom"
)

func TestEveryDesignRunsWorkloadsOnItsOwnPath(t *testing.T) {
	definition, err := custom.Load("../examples/workloads/leak.toml")
	if err != nil {
		t.Fatal(err)
	}
	fromFile, err := definition.Workload()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		designs         []collector.Design
		byDefault, wide string
	}{
		{[]collector.Design{epsilon.Design(), semispace.Design(), marksweep.Design(), markcompact.Design()}, "NoBarrier", "WideNoBarrier"},
		{[]collector.Design{serial.Design(), parallel.Design(), cms.Design()}, "CardBarrier", "WideCardBarrier"},
		{[]collector.Design{g1.Design()}, "CrossingBarrier", "WideCrossingBarrier"},
		{[]collector.Design{refcount.Design()}, "SlotBitBarrier", "WideSlotBitBarrier"},
		{[]collector.Design{zgc.Design()}, "ColourBarrier", "ColourBarrier"},
		{[]collector.Design{zgc.GenerationalDesign()}, "ColourStoreBarrier", "ColourStoreBarrier"},
	} {
		for _, design := range c.designs {
			for wide, path := range map[bool]string{false: c.byDefault, true: c.wide} {
				t.Run(fmt.Sprintf("%s/wide=%t", design.Name, wide), func(t *testing.T) {
					h := collectortest.StartUnverified(t, design, collector.Config{Heap: 32 * heap.MiB, WideRefs: wide})
					for _, w := range append(workload.All(), fromFile) {
						h.Do(func(m *mutator.Mutator) {
							part := fmt.Sprintf("%T", w.Prepare(m, 1)(m, workload.NewRandom(1)))
							h.Expect(strings.HasSuffix(part, "/mutator."+path+"]"), "%s runs as %s, want it on %s", w.Name, part, path)
						})
					}
				})
			}
		}
	}
}
