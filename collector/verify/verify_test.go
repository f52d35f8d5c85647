package verify_test

import (
	"errors"
	"strings"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/verify"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Each case damages a list of two nodes behind the collector's back.
func TestDamageIsNamedWithItsPath(t *testing.T) {
	for _, c := range []struct {
		invariant string
		design    collector.Design
		damage    func(slot heap.Slot, young heap.Address)
	}{
		{"remembered", g1.Design(), func(slot heap.Slot, young heap.Address) { slot.SetTarget(young) }},
		{"allocated", g1.Design(), func(slot heap.Slot, _ heap.Address) { slot.Store(slot.Address().Plus(heap.MiB).Coloured(0)) }},
		{"header", g1.Design(), func(slot heap.Slot, _ heap.Address) { slot.Target().SetHeader(0) }},
		{"colour", zgc.Design(), func(slot heap.Slot, young heap.Address) { slot.Store(young.Coloured(1 << 11)) }},
	} {
		rt, err := collector.Start(c.design, collector.Config{Heap: 64 * heap.MiB, Verify: verify.New})
		if err != nil {
			t.Fatal(err)
		}
		err = rt.Run("vandal", func(m *mutator.Mutator) error {
			class := m.DefineClass(heap.Layout{Name: "Link", Refs: []string{"next"}})
			head := m.Hold(m.New(class))
			tail := m.New(class)
			m.Store(m.Get(head), class.RefField("next"), tail)
			m.Collect(mutator.Full)
			fresh := m.Address(m.Get(m.Hold(m.New(class))))
			first := m.Address(m.Get(head))
			c.damage(first.Header().SlotsOf(first).First, fresh)
			collectortest.CollectAll(m)
			return nil
		})
		var failure *verify.Error
		if !errors.As(rt.Close(), &failure) || !errors.Is(err, failure) {
			t.Fatalf("%s: the mutator ended with %v", c.invariant, err)
		}
		for _, want := range []string{"before a pause: " + c.invariant + ":", "stack slot 0 of vandal", "-> Link", "offset 8"} {
			if !strings.Contains(failure.Error(), want) {
				t.Errorf("the report lacks %q:\n%v", want, failure)
			}
		}
	}
}

// Both twins are visited before the edge is, so bending it leaves the order of the trace alone.
func TestAnEdgeBentToASimilarObjectIsCaught(t *testing.T) {
	bytesDifferingAt := func(at int) func(*mutator.Mutator, int) mutator.Ref {
		return func(m *mutator.Mutator, twin int) mutator.Ref {
			array := m.NewByteArray(100)
			m.WriteBytes(array, at, []byte{byte(twin)})
			return array
		}
	}
	for difference, newTwin := range map[string]func(*mutator.Mutator, int) mutator.Ref{
		"first element": bytesDifferingAt(0),
		"last element":  bytesDifferingAt(99),
		"length":        (*mutator.Mutator).NewRefArray,
	} {
		var verifier collector.Verifier
		h := collectortest.StartUnverified(t, g1.Design(), collector.Config{
			Heap: 8 * heap.MiB,
			Verify: func(env *collector.Env, inspector collector.Inspector) collector.Verifier {
				verifier = verify.New(env, inspector)
				return verifier
			},
		})
		h.Do(func(m *mutator.Mutator) {
			first, second := m.Hold(newTwin(m, 1)), m.Hold(newTwin(m, 2))
			holder := m.Hold(h.Node.New(m, 0))
			m.Store(m.Get(holder), h.Node.Next, m.Get(first))
			// No other thread has work, so the heap is as still as in a pause.
			before := verifier.BeforePause()
			m.Store(m.Get(holder), h.Node.Next, m.Get(second))
			after := verifier.AfterPause()
			h.Expect(before == nil && after != nil && strings.Contains(after.Error(), "preserved:"),
				"twins with another %s: the checks gave %v and %v", difference, before, after)
		})
	}
}
