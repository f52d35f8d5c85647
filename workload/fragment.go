package workload

import "example.com/gclab/mutator"

const (
	hugeSlots    = 4
	hugeInterval = 20_000
)

// Fragment tests fragmentation: random replacement while the size mix shifts, and a few huge arrays.
func Fragment() Workload {
	return Workload{
		Name:        "fragment",
		Summary:     "Fragmentation: slots replaced at random while the size mix shifts, and a few huge arrays",
		SizeMeaning: "slots",
		Defaults:    Params{Size: 100_000, Ops: 4_000_000, Mutators: 1, Seed: 1},
		MaxSize:     maxSize,
		Prepare: func(_ *mutator.Mutator, size int) Program {
			return func(m *mutator.Mutator, random Random) Part { return specialised(m).fragment(size, random) }
		},
	}
}

type fragment[P mutator.Path] struct {
	m           mutator.Fast[P]
	random      Random
	slots, huge payloads[P]
}

func (b on[P]) fragment(size int, random Random) Part {
	m := b.m
	f := &fragment[P]{m: m, random: random, huge: newPayloads(m, hugeSlots), slots: newPayloads(m, size)}
	for slot := range size {
		f.slots.replace(m, slot, 2, f.random.Next())
	}
	return f
}

func (f *fragment[P]) Op(i uint64) uint64 {
	if i%hugeInterval == 0 {
		slot := f.random.Below(hugeSlots)
		words := 1<<16 + f.random.Below(1<<20)
		return f.huge.replace(f.m, slot, words, f.random.Next())
	}
	phase := i / (2 * uint64(f.slots.length)) % 4
	slot := f.random.Below(f.slots.length)
	words := 2 + f.random.Below(8<<(2*phase))
	return f.slots.replace(f.m, slot, words, f.random.Next())
}

func (f *fragment[P]) Finish() uint64 { return f.slots.digest(f.m) + f.huge.digest(f.m) }
