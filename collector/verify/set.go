package verify

import "example.com/gclab/heap"

const chunkSize = 4 * heap.MiB

type chunk [chunkSize / heap.Word / 64]uint64

// addressSet has a bit for each word of the chunks of memory that it has seen.
type addressSet struct {
	chunks map[heap.Address]*chunk
	// recent spares most lookups in the map.
	recent [4096]struct {
		base  heap.Address
		chunk *chunk
	}
}

func (s *addressSet) locate(a heap.Address) (word *uint64, bit uint64) {
	base, recent := a.AlignDown(chunkSize), &s.recent[heap.Size(a)/chunkSize%heap.Size(len(s.recent))]
	if recent.chunk == nil || recent.base != base {
		if s.chunks[base] == nil {
			s.chunks[base] = new(chunk)
		}
		recent.base, recent.chunk = base, s.chunks[base]
	}
	index := a.Since(base) / heap.Word
	return &recent.chunk[index/64], 1 << (index % 64)
}

// add reports whether a is new.
func (s *addressSet) add(a heap.Address) bool {
	word, bit := s.locate(a)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

func (s *addressSet) clear() {
	for _, chunk := range s.chunks {
		clear(chunk[:])
	}
}
