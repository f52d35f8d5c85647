package workload

import "example.com/gclab/mutator"

const messageWords = 128

// Ring tests survival: a window over the last messages, each of which outlives its first collection.
func Ring() Workload {
	return Workload{
		Name:        "ring",
		Summary:     "Everything survives its first collection: a window over the last messages of 1 KiB",
		SizeMeaning: "messages in the window",
		Defaults:    Params{Size: 200_000, Ops: 4_000_000, Mutators: 1, Seed: 1},
		MaxSize:     maxSize,
		Prepare: func(_ *mutator.Mutator, size int) Program {
			return func(m *mutator.Mutator, random Random) Part { return specialised(m).ring(size, random) }
		},
	}
}

type ring[P mutator.Path] struct {
	m      mutator.Fast[P]
	random Random
	window payloads[P]
}

func (b on[P]) ring(size int, random Random) Part {
	m := b.m
	r := &ring[P]{m, random, newPayloads(m, size)}
	for i := range uint64(size) {
		r.Op(i)
	}
	return r
}

func (r *ring[P]) Op(i uint64) uint64 {
	return r.window.replace(r.m, int(i%uint64(r.window.length)), messageWords, r.random.Next())
}

func (r *ring[P]) Finish() uint64 { return r.window.digest(r.m) }
