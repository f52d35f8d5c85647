//go:build !race

package custom

import (
	"fmt"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/g1"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// outcome is what must not depend on the width of references.
type outcome struct{ checksum, allocated uint64 }

func (o outcome) String() string {
	return fmt.Sprintf("checksum %016x and %d bytes", o.checksum, o.allocated)
}

// runAt counts the bytes of the operations alone, as a result does.
func runAt(t *testing.T, wide bool, w workload.Workload, size int, ops uint64) (o outcome) {
	h := collectortest.StartUnverified(t, g1.Design(), collector.Config{Heap: 128 * heap.MiB, WideRefs: wide})
	h.Do(func(m *mutator.Mutator) {
		allocated := func() uint64 {
			m.FlushCounters()
			return h.Count("allocated_bytes")
		}
		part := w.Prepare(m, size)(m, workload.NewRandom(1))
		before := allocated()
		for i := range ops {
			o.checksum += part.Op(i)
		}
		o.allocated = allocated() - before
		o.checksum += part.Finish()
	})
	return o
}

func TestTheExamplesDoAtEitherWidthWhatTheyDidWhenReleased(t *testing.T) {
	for name, released := range map[string]outcome{
		"batch-job":   {0xfb341f83a4887d9e, 2_079_920},
		"leak":        {0xb539c44126778582, 2_762_968},
		"web-service": {0x0f2e30378e7dad68, 18_633_584},
	} {
		d, err := Load("../../examples/workloads/" + name + ".toml")
		if err != nil {
			t.Fatal(err)
		}
		w, err := d.Workload()
		if err != nil {
			t.Fatal(err)
		}
		for _, wide := range []bool{false, true} {
			if got := runAt(t, wide, w, 256, 2000); got != released {
				t.Errorf("%s with wide=%t gives %v, want %v", name, wide, got, released)
			}
		}
	}
}

func TestTheWidthOfReferencesChangesNoOutcome(t *testing.T) {
	w := compile(t, everything)
	size, ops := w.Defaults.Size, uint64(12_000)
	if narrow, wide := runAt(t, false, w, size, ops), runAt(t, true, w, size, ops); narrow != wide {
		t.Errorf("narrow references give %v, and wide ones %v", narrow, wide)
	}
}
