package heap_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/gclab/heap"
)

// atBothWidths runs a property on an arena of each width.
func atBothWidths(t *testing.T, size heap.Size, property func(*rapid.T, heap.Arena, heap.Format)) {
	for name, narrow := range map[string]bool{"wide": false, "narrow": true} {
		t.Run(name, func(t *testing.T) {
			memory := closing(t, &heap.Memory{Narrow: narrow})
			arena := memory.NewArena(size, size, size)
			rapid.Check(t, func(t *rapid.T) { property(t, arena, memory.Format()) })
		})
	}
}

func wordIn(s heap.Span) *rapid.Generator[heap.Address] {
	return rapid.Map(rapid.IntRange(0, int(s.Size()/heap.Word)-1), func(i int) heap.Address { return s.Start.Plus(heap.Size(i) * heap.Word) })
}

func targetIn(s heap.Span) *rapid.Generator[heap.Address] {
	return rapid.OneOf(rapid.Just[heap.Address](0), wordIn(s))
}

// newRefArray makes an array of nils at the start of an arena, and returns its slots.
func newRefArray(arena heap.Arena, length int) heap.Slots {
	arena.Zero()
	arena.Start.SetLength(length)
	return arena.Memory.Format().RefArrayHeader().SlotsOf(arena.Start)
}

func TestSlotsHoldWhatWasWrittenAndSpareTheirNeighbours(t *testing.T) {
	atBothWidths(t, 4*heap.KiB, func(t *rapid.T, arena heap.Arena, format heap.Format) {
		want := make([]heap.Pointer, 5)
		slots := newRefArray(arena, len(want))
		var i int
		var p heap.Pointer
		draw := func(t *rapid.T) heap.Slot {
			i, p = rapid.IntRange(0, len(want)-1).Draw(t, "slot"), targetIn(arena.Span).Draw(t, "target").Coloured(0)
			if !format.Narrow {
				p |= heap.Pointer(rapid.Uint16().Draw(t, "colour"))
			}
			return slots.At(i)
		}
		t.Repeat(map[string]func(*rapid.T){
			"Store": func(t *rapid.T) {
				slot := draw(t)
				slot.Store(p)
				want[i] = p
			},
			"SetTarget": func(t *rapid.T) {
				slot := draw(t)
				slot.SetTarget(p.Address())
				want[i] = p.Address().Coloured(0)
			},
			"Swap": func(t *rapid.T) {
				slot := draw(t)
				if old := slot.Swap(p); old != want[i] {
					t.Fatalf("it gave %v, want %v", old, want[i])
				}
				want[i] = p
			},
			"CompareAndSwap": func(t *rapid.T) {
				slot, expected := draw(t), rapid.SampledFrom(want).Draw(t, "expected")
				if swapped := slot.CompareAndSwap(expected, p); swapped != (expected == want[i]) {
					t.Fatalf("expecting %v where %v is gave %t", expected, want[i], swapped)
				} else if swapped {
					want[i] = p
				}
			},
			"": func(t *rapid.T) {
				for i, p := range want {
					if slot := slots.At(i); slot.Load() != p || slot.Target() != p.Address() || format.Address(format.Ref(p.Address())) != p.Address() {
						t.Fatalf("slot %d holds %v, want %v", i, slot.Load(), p)
					}
				}
			},
		})
	})
}

func TestRunsOfSlotsAgreeWithAList(t *testing.T) {
	atBothWidths(t, 512, func(t *rapid.T, arena heap.Arena, format heap.Format) {
		targets := rapid.SliceOfN(targetIn(arena.Span), 0, 50).Draw(t, "targets")
		slots := newRefArray(arena, len(targets))
		var filled []heap.Slot
		next := slots.First
		for i, target := range targets {
			at := arena.Start.Plus(heap.ArrayBase + heap.Size(i)*format.SlotSize())
			if slots.At(i) != next || next != format.SlotAt(at) || next.Address() != at {
				t.Fatalf("slot %d is %v and %v, want %v", i, slots.At(i), next, at)
			}
			if next.SetTarget(target); target != 0 {
				filled = append(filled, next)
			}
			next = next.Next()
		}
		if next != slots.End || slots.Len() != len(targets) || slots.Span() != heap.SpanOf(arena.Start.Plus(heap.ArrayBase), slots.Size()) {
			t.Fatalf("%d slots end at %v, but the run has %d in %v", len(targets), next, slots.Len(), slots.Span())
		}

		got := make([]heap.Slot, 0, len(targets))
		step := heap.Size(rapid.IntRange(1, 9).Draw(t, "step")) * format.SlotSize()
		for rest := slots; rest.Size() > 0; {
			got = rest.Take(step).AppendFilled(got)
		}
		if !slices.Equal(got, filled) {
			t.Fatalf("the filled slots are %v, want %v", got, filled)
		}

		a, b := wordIn(arena.Span).Draw(t, "a"), wordIn(arena.Span).Draw(t, "b")
		span := heap.Span{Start: min(a, b), End: max(a, b)}
		filled = slices.DeleteFunc(filled, func(s heap.Slot) bool { return !span.Contains(s.Address()) })
		if got = slots.Within(span).AppendFilled(got[:0]); !slices.Equal(got, filled) {
			t.Fatalf("within %v they are %v, want %v", span, got, filled)
		}
	})
}

func TestFieldsFillAnInstanceButForOnePaddingSlot(t *testing.T) {
	atBothWidths(t, 4*heap.KiB, func(t *rapid.T, arena heap.Arena, format heap.Format) {
		names := rapid.SliceOfNDistinct(rapid.String(), 0, 9, rapid.ID)
		layout := heap.Layout{Refs: names.Draw(t, "refs"), Words: names.Draw(t, "words")}
		class, err := heap.NewClasses(format).Define(layout)
		if err != nil {
			t.Fatal(err)
		}
		object := arena.Start
		slots, offset := class.Header().SlotsOf(object), object.Since(format.Base)
		for i, name := range layout.Refs {
			if at := class.RefField(name).Origin.Plus(offset); format.SlotAt(at) != slots.At(i) {
				t.Fatalf("reference %d is at %v, want %v", i, at, slots.At(i))
			}
		}
		end := slots.Span().End
		for i, name := range layout.Words {
			if at := class.WordField(name).Origin.Plus(offset); at != end {
				t.Fatalf("word %d is at %v, want %v", i, at, end)
			}
			end = end.Plus(heap.Word)
		}
		if slots.Size() != (heap.Size(len(layout.Refs))*format.SlotSize()).AlignUp(heap.Word) || end.Since(object) != class.Size() {
			t.Fatalf("it has %d slots in %v", slots.Len(), class.Size())
		}
	})
}

func TestAnArrayKeepsItsSizeWhileItPosesAsPrimitive(t *testing.T) {
	atBothWidths(t, 4*heap.KiB, func(t *rapid.T, arena heap.Arena, format heap.Format) {
		array, header := arena.Start, format.RefArrayHeader()
		array.SetLength(rapid.IntRange(0, 1<<30).Draw(t, "length"))
		if posing := header.WithoutSlots(); posing.SizeOf(array) != header.SizeOf(array) || posing.SlotsOf(array).Len() != 0 {
			t.Fatalf("it takes %v, and not %v, with %d slots", posing.SizeOf(array), header.SizeOf(array), posing.SlotsOf(array).Len())
		}
	})
}

func TestSlotBitmapHasABitForEachSlot(t *testing.T) {
	atBothWidths(t, 2*heap.KiB, func(t *rapid.T, arena heap.Arena, format heap.Format) {
		bitmap := heap.NewSlotBitmap(arena)
		all := heap.Slots{First: format.SlotAt(arena.Start), End: format.SlotAt(arena.End)}
		a, b := wordIn(arena.Span).Draw(t, "a"), wordIn(arena.Span).Draw(t, "b")
		span := heap.Span{Start: min(a, b), End: max(a, b)}
		bitmap.SetAll(span, true)
		flipped := rapid.SliceOfDistinct(rapid.Map(rapid.IntRange(0, all.Len()-1), all.At), rapid.ID).Draw(t, "flipped")
		for _, slot := range flipped {
			if !bitmap.Claim(slot) && !bitmap.Take(slot) {
				t.Fatalf("the bit of %v can be neither claimed nor taken", slot)
			}
		}
		for slot := all.First; slot < all.End; slot = slot.Next() {
			want := span.Contains(slot.Address()) != slices.Contains(flipped, slot)
			if bitmap.IsSet(slot) != want || want && bitmap.Locate(slot.Address()).LoadWord() == 0 {
				t.Fatalf("the bit of %v is not %t, or is not where Locate says", slot, want)
			}
		}
	})
}
