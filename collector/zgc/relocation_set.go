package zgc

import "example.com/gclab/heap"

// relocationSet is the pages being relocated, with their forwarding tables. The
// tables outlive the pages, until the next marking has repaired every pointer.
//
// Barriers read it with no lock. It is installed before the pause that makes any
// pointer into its pages stale, and reset after Mark End and reference processing
// have left none, so nobody reads an entry of the index while that changes.
type relocationSet struct {
	forwardings []forwarding
	// index holds one more than the place in forwardings of each granule's table.
	index heap.Map[uint32]
	// entries is the memory that the tables are cut from.
	entries []uint64
	base    heap.Address
}

func newRelocationSet(arena heap.Arena) relocationSet {
	return relocationSet{
		index:   heap.NewLazyMap[uint32](arena, granule),
		entries: heap.NewTable[uint64](arena.Memory, int(2*arena.Capacity/heap.Word)),
		base:    arena.Start,
	}
}

func (s *relocationSet) forwardingOf(object heap.Address) *forwarding {
	if i := *s.index.At(object); i > 0 {
		return &s.forwardings[i-1]
	}
	return nil
}

func (s *relocationSet) install(pages []candidate) {
	s.forwardings = make([]forwarding, len(pages))
	unused := s.entries
	for i, c := range pages {
		size := tableSize(c.objects)
		clear(unused[:size])
		s.forwardings[i].init(c.page, c.next, unused[:size], s.base)
		unused = unused[size:]
		s.point(c.page, uint32(i+1))
	}
}

func (s *relocationSet) reset() {
	for i := range s.forwardings {
		s.point(s.forwardings[i].page, 0)
	}
	s.forwardings = nil
}

func (s *relocationSet) point(p *page, entry uint32) {
	entries := s.index.Over(p.Span)
	for i := range entries {
		entries[i] = entry
	}
}
