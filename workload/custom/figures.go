package custom

import (
	"fmt"

	"example.com/gclab/workload"
)

// A sheet gathers figures over all the parts of a run.
type sheet struct {
	parts   []workload.Part
	figures []workload.Figure
}

func (s *sheet) sum(of func(*tally) uint64) (total float64) {
	for _, p := range s.parts {
		total += float64(of(p.(anyPart).done()))
	}
	return total
}

// add leaves out a figure that the run was too short to measure.
func (s *sheet) add(name string, unit workload.Unit, asked, amount, per float64) {
	if per > 0 {
		s.figures = append(s.figures, workload.Figure{Name: name, Unit: unit, Asked: asked, Achieved: amount / per})
	}
}

func (m *model) figures(parts []workload.Part) []workload.Figure {
	s := &sheet{parts: parts}
	ops, objects := s.sum(func(p *tally) uint64 { return p.ops }), s.sum(func(p *tally) uint64 { return p.objects })
	allocated := objects - s.sum(func(p *tally) uint64 { return p.unallocated })
	bytes := s.sum(func(p *tally) uint64 { return uint64(p.bytes) })

	s.add("Live set", workload.Bytes, s.sum(func(p *tally) uint64 { return uint64(p.askedBytes) }), s.sum(func(p *tally) uint64 { return uint64(p.graphBytes) }), 1)
	s.add("Objects per op", workload.Number, m.ObjectsPerOp*m.meanLoad(), objects, ops)
	s.add("Reads per op", workload.Number, m.ReadsPerOp*m.meanLoad(), s.sum(func(p *tally) uint64 { return p.reads }), ops)
	s.add("Writes per op", workload.Number, m.WritesPerOp*m.meanLoad(), s.sum(func(p *tally) uint64 { return p.writes }), ops)
	s.add("Non-escaping objects", workload.Share, m.NonEscaping, objects-allocated, objects)
	s.add("Mean object size", workload.Bytes, m.meanSize(), bytes, allocated)
	for i, share := range normalised(m.sizeShares()) {
		s.add("Objects of "+m.lengths[i].String(), workload.Share, share, s.sum(func(p *tally) uint64 { return p.bySize[i] }), objects)
	}
	for i, share := range normalised(m.lifetimeShares()) {
		l, made := m.Lifetimes[i], s.sum(func(p *tally) uint64 { return p.byLifetime[i] })
		s.add("Objects that "+l.String(), workload.Share, share, made, objects)
		if l.Ops > 0 { // by Little's law, from the measured rate
			s.add("Their mean life in ops", workload.Number, float64(l.Ops), ops*float64(m.tableLength(i)), made)
		}
	}
	if h := m.Humongous; h != nil {
		huge := s.sum(func(p *tally) uint64 { return p.hugeArrays }) * float64(sizeOf(m.humongousLength))
		s.add("Humongous bytes", workload.Share, h.Share, huge, huge+bytes)
	}
	if b := m.Burst; b != nil {
		burstOps := s.sum(func(p *tally) uint64 { return p.burstOps })
		s.add("Ops in bursts", workload.Share, float64(b.Ops)/float64(b.Every), burstOps, ops)
		s.add("Objects per op in bursts", workload.Number, m.ObjectsPerOp*b.Factor, s.sum(func(p *tally) uint64 { return p.burstObjects }), burstOps)
	}
	return s.figures
}

func (r lengthRange) String() string {
	if r.count == 1 {
		return sizeOf(r.least).String()
	}
	return fmt.Sprintf("%v to %v", sizeOf(r.least), sizeOf(r.least+r.count-1))
}

// String completes "Objects that".
func (l Lifetime) String() string {
	switch {
	case l.Forever:
		return "leak"
	case l.temporary():
		return "die in their op"
	case l.Shared:
		return fmt.Sprintf("are shared for %d ops", l.Ops)
	}
	return fmt.Sprintf("live %d ops", l.Ops)
}
