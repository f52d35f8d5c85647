package heap_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/gclab/heap"
)

// closing has memory closed when the test ends.
func closing(t *testing.T, memory *heap.Memory) *heap.Memory {
	t.Cleanup(func() {
		if err := memory.Close(); err != nil {
			t.Error(err)
		}
	})
	return memory
}

func newArena(t *testing.T, size heap.Size) heap.Arena {
	return closing(t, &heap.Memory{}).NewArena(size, size, size)
}

func TestBitmapAgreesWithASortedList(t *testing.T) {
	arena := newArena(t, 4*heap.KiB)
	bitmap := heap.NewBitmap(arena)
	word := func(limit int) *rapid.Generator[heap.Address] {
		return rapid.Map(rapid.IntRange(0, limit), func(i int) heap.Address { return arena.Start.Plus(heap.Size(i) * heap.Word) })
	}
	rapid.Check(t, func(t *rapid.T) {
		bitmap.Clear(arena.Span)
		var set []heap.Address
		for i, a := range rapid.SliceOf(word(511)).Draw(t, "set") {
			claim := []func(heap.Address) bool{bitmap.Claim, bitmap.ClaimAlone}[i%2]
			if isNew := !slices.Contains(set, a); claim(a) != isNew || !bitmap.IsSet(a) {
				t.Fatalf("claiming %v did not report %t", a, isNew)
			} else if isNew {
				set = append(set, a)
			}
		}
		a, b := word(512).Draw(t, "a"), word(512).Draw(t, "b")
		span := heap.Span{Start: min(a, b), End: max(a, b)}
		want := slices.DeleteFunc(slices.Sorted(slices.Values(set)), func(a heap.Address) bool { return !span.Contains(a) })

		var got []heap.Address
		batch := make([]heap.Address, rapid.IntRange(1, 5).Draw(t, "batch"))
		for rest := span; !rest.Empty(); {
			got = append(got, bitmap.Gather(&rest, batch)...)
		}
		first, last := span.End, heap.Address(0)
		if len(want) > 0 {
			first, last = want[0], want[len(want)-1]
		}
		if !slices.Equal(got, want) || bitmap.Next(span) != first || bitmap.Last(span) != last {
			t.Fatalf("gathered %v from %v to %v, want %v", got, bitmap.Next(span), bitmap.Last(span), want)
		}

		value := rapid.Bool().Draw(t, "value")
		bitmap.SetAll(span, value)
		for a := arena.Start; a < arena.End; a = a.Plus(heap.Word) {
			if inside := span.Contains(a); bitmap.IsSet(a) != (inside && value || !inside && slices.Contains(set, a)) {
				t.Fatalf("after setting %v to %t, the bit of %v is wrong", span, value, a)
			}
		}
	})
}

func TestHeaderGivesSizeAndSlots(t *testing.T) {
	object := newArena(t, 4*heap.KiB).Start
	class, err := heap.NewClasses(heap.Format{}).Define(heap.Layout{Name: "C", Refs: []string{"a", "b"}, Words: []string{"x"}})
	if err != nil {
		t.Fatal(err)
	}
	narrow, err := heap.NewClasses(heap.Format{Narrow: true}).Define(heap.Layout{Name: "N", Refs: []string{"a", "b", "c"}, Words: []string{"x"}})
	if err != nil {
		t.Fatal(err)
	}
	object.SetLength(9)
	for name, c := range map[string]struct {
		header heap.Header
		size   heap.Size
		slots  int
	}{
		"instance":          {class.Header(), 32, 2},
		"aged instance":     {class.Header().Older().Older().WithSelfForward(), 32, 2},
		"references":        {heap.WideArrayHeader, 88, 9},
		"narrow references": {heap.NarrowArrayHeader, 56, 9},
		"narrow instance":   {narrow.Header(), 32, 4},
		"words":             {heap.WordArrayHeader, 88, 0},
		"bytes":             {heap.ByteArrayHeader, 32, 0},
		"zeroed memory":     {0, 8, 0},
	} {
		if size, slots := c.header.SizeOf(object), c.header.SlotsOf(object).Len(); size != c.size || slots != c.slots {
			t.Errorf("%s: %d bytes and %d slots, want %d and %d", name, size, slots, c.size, c.slots)
		}
	}
}

func TestFillersCoverTheirGap(t *testing.T) {
	start := newArena(t, 4*heap.KiB).Start
	for size := heap.Word; size < 10*heap.Word; size += heap.Word {
		heap.SpanOf(start, size).Fill()
		if start.ObjectSize() != size || start.Header().Class() != heap.FillerClass {
			t.Errorf("a gap of %d bytes became a %d-byte object of class %d", size, start.ObjectSize(), start.Header().Class())
		}
	}
}

func TestAClassWithTooManyFieldsIsRefused(t *testing.T) {
	_, err := heap.NewClasses(heap.Format{}).Define(heap.Layout{Name: "Wide", Refs: make([]string, heap.MaxFields+1)})
	if err == nil || !strings.Contains(err.Error(), "Wide") {
		t.Errorf("got %v", err)
	}
}
