package collectortest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// failures keeps the messages that would fail a test.
type failures struct {
	testing.TB
	messages []string
}

func (f *failures) Errorf(format string, args ...any) {
	f.messages = append(f.messages, fmt.Sprintf(format, args...))
}

func TestADutifulCollectorPasses(t *testing.T) {
	Subject{Design: simpleDesign(noDuty)}.runScenarios(t, dutyScenarios())
}

func TestANeglectedDutyFailsByName(t *testing.T) {
	for i, neglected := range []duty{retireTLABs, freed, setUsed} {
		t.Run(string(neglected), func(t *testing.T) {
			f := &failures{TB: t}
			Subject{Design: simpleDesign(neglected)}.runScenario(f, dutyScenarios()[i])
			if len(f.messages) == 0 || !strings.Contains(f.messages[0], string(neglected)) {
				t.Errorf("the suite said %q", f.messages)
			}
		})
	}
}

// A mutator that starts among idle ones has a small share of allocation, until a pause finds that it does all of it.
func TestTLABsAreResizedForACollector(t *testing.T) {
	h := Start(t, simpleDesign(noDuty), collector.Config{Heap: heap.MiB})
	refills := func(m *mutator.Mutator) uint64 {
		m.Collect(mutator.Full)
		before := h.Count("tlab_refills")
		for range h.Size / 2 / h.Node.Class.Size() {
			h.Node.New(m, 0)
		}
		return h.Count("tlab_refills") - before
	}
	var among func(idle int)
	among = func(idle int) {
		h.Do(func(m *mutator.Mutator) {
			if idle > 0 {
				m.Block(func() { among(idle - 1) })
				return
			}
			first := refills(m)
			for range 5 {
				refills(m)
			}
			last := refills(m)
			h.Expect(last > 0 && last < first/2, "the same allocation took %d TLABs at first and %d at last", first, last)
		})
	}
	among(7)
	outside, refilled := h.Count("outside_tlab_allocations"), h.Count("tlab_refills")
	h.Expect(outside < refilled, "%d objects were allocated outside %d TLABs", outside, refilled)
}

// An unused soft reference is kept for a long time for each free MiB, and so for no time when there is none.
func TestSoftReferencesAgeForACollector(t *testing.T) {
	h := Start(t, simpleDesign(noDuty), collector.Config{Heap: 2 * heap.MiB, Options: map[string]string{"runtime.soft-ms-per-mib": "1000000"}})
	h.Do(func(m *mutator.Mutator) {
		soft := reference(h, m, heap.Soft, 7, m.Hold(mutator.Nil))
		// Each collection sets the clock that the next goes by, in whole milliseconds.
		for made := time.Now(); time.Since(made) <= time.Millisecond; {
			m.Collect(mutator.Full)
		}
		CollectAll(m)
		h.Expect(!m.Cleared(m.Get(soft)), "a soft reference was cleared with memory to spare")
		m.Hold(m.NewByteArray(int(3 * heap.MiB / 2)))
		CollectAll(m)
		h.Expect(m.Cleared(m.Get(soft)), "an unused soft reference was kept in a heap that is nearly full")
	})
}
