package workload

import "example.com/gclab/mutator"

// payload allocates words of data whose first and last are set, so that a short or torn copy shows.
func payload(m *mutator.Mutator, words int, value uint64) mutator.Ref {
	p := m.NewWordArray(words)
	m.SetWordElement(p, 0, value)
	m.SetWordElement(p, words-1, ^value*3)
	return p
}

func digest(m *mutator.Mutator, p mutator.Ref) uint64 {
	if p == mutator.Nil {
		return 0
	}
	words := m.Length(p)
	return m.WordElement(p, 0) + m.WordElement(p, words-1) + uint64(words)
}

// payloads is an array of payloads, held in a root.
type payloads[P mutator.Path] struct {
	array  mutator.Local
	length int
}

func newPayloads[P mutator.Path](m mutator.Fast[P], length int) payloads[P] {
	return payloads[P]{m.Hold(m.NewRefArray(length)), length}
}

// replace puts a new payload in a slot and returns the digest of the old one.
func (p payloads[P]) replace(m mutator.Fast[P], slot, words int, value uint64) uint64 {
	evicted := digest(m.Plain(), m.LoadElement(m.Get(p.array), slot))
	fresh := payload(m.Plain(), words, value)
	m.StoreElement(m.Get(p.array), slot, fresh)
	return evicted
}

func (p payloads[P]) digest(m mutator.Fast[P]) (sum uint64) {
	for slot := range p.length {
		m.Poll()
		sum += digest(m.Plain(), m.LoadElement(m.Get(p.array), slot))
	}
	return sum
}
