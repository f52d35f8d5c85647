package mutator_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gclab/barrier"
	"example.com/gclab/mutator"
)

func isRefused(install func()) (refused bool) {
	defer func() { refused = strings.Contains(fmt.Sprint(recover()), "Design.Tests") }()
	install()
	return false
}

func TestAPlanBeyondTheDeclaredTestsIsRefused(t *testing.T) {
	cards := barrier.NewCardTable(newBump(t, 0).arena)
	for name, c := range map[string]struct {
		declared barrier.Tests
		plan     barrier.Plan
		refused  bool
	}{
		"nothing declared":    {0, barrier.Plan{LoadBad: barrier.Always, Marked: cards}, false},
		"no barrier":          {barrier.NoTests, barrier.Plan{}, false},
		"an idle mask":        {barrier.OverwriteTest | barrier.CrossingTest, barrier.Plan{Crossing: 1 << 20}, false},
		"a declared table":    {barrier.CardMark, barrier.Plan{Marked: cards}, false},
		"an undeclared mask":  {barrier.NoTests, barrier.Plan{StoreBad: barrier.NonNil}, true},
		"every store":         {barrier.CrossingTest, barrier.Plan{AfterEveryStore: true}, true},
		"a colour":            {barrier.OverwriteTest, barrier.Plan{Good: 1 << 8}, true},
		"an undeclared table": {barrier.CrossingTest, barrier.Plan{Marked: cards}, true},
		"a missing table":     {barrier.CardMark, barrier.Plan{}, true},
	} {
		b := newBump(t, c.declared)
		world := b.world
		if c.declared&barrier.CardMark != 0 {
			world.SetPlan(barrier.Plan{Marked: cards})
		}
		world.SetBackend(b)
		set, changed := isRefused(func() { world.SetPlan(c.plan) }), isRefused(func() { world.ChangePlan(nil, c.plan) })
		if set != c.refused || changed != c.refused {
			t.Errorf("%s: refused by SetPlan: %t, by ChangePlan: %t, want %t", name, set, changed, c.refused)
		}
	}
}

func TestADesignThatDeclaresATableMustSetAPlan(t *testing.T) {
	if b := newBump(t, barrier.CardMark); !isRefused(func() { b.world.SetBackend(b) }) {
		t.Error("mutators could start with no card table to mark")
	}
}

func pathName[P mutator.Path](mutator.Fast[P]) string { return fmt.Sprintf("%T", *new(P)) }

func TestSpecialiseTakesTheFirstVariantThatServes(t *testing.T) {
	for declared, want := range map[barrier.Tests]string{
		0:                     "mutator.AnyBarrier",
		barrier.NoTests:       "mutator.WideNoBarrier",
		barrier.OverwriteTest: "mutator.WideCrossingBarrier",
		barrier.ColourTest:    "mutator.AnyBarrier",
	} {
		b := newBump(t, declared)
		b.world.SetBackend(b)
		b.run(t, "test", func(m *mutator.Mutator) {
			got := mutator.Specialise(m, pathName, mutator.On(pathName[mutator.NoBarrier]), mutator.On(pathName[mutator.WideCardBarrier]),
				mutator.On(pathName[mutator.WideNoBarrier]), mutator.On(pathName[mutator.WideCrossingBarrier]))
			if got != want {
				t.Errorf("the tests %#b get %s, want %s", declared, got, want)
			}
		})
	}
}
