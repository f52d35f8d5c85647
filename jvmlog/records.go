package jvmlog

import (
	"cmp"
	"slices"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// A label is the words of an event.
type label struct {
	kind metrics.Kind
	heading
	thread string
}

// classified is a label with what its name tells.
type classified struct {
	label
	role       metrics.Role
	generation metrics.Generation
}

// A record is an event in a third of the space and without pointers. Events are
// made only once their number is known, since growing a list of millions would copy gigabytes.
type record struct {
	start, length, wait time.Duration
	before, after       heap.Size
	id, label           int32
}

// longestBlock is the most records that are allocated at a time.
const longestBlock = 4096

type records struct {
	// blocks never move, so they leave no garbage as they grow.
	blocks [][]record
	count  int
	// earliest is the first start, or 0 if that is earlier.
	earliest time.Duration
	labels   []classified
	numbers  map[label]int32
}

func (r *records) add(kind metrics.Kind, p phase) {
	l := label{kind, p.heading, p.thread}
	number, known := r.numbers[l]
	if !known {
		if r.numbers == nil {
			r.numbers = map[label]int32{}
		}
		role, generation := result.Classify(kind, l.name)
		number = int32(len(r.labels))
		r.numbers[l], r.labels = number, append(r.labels, classified{l, role, generation})
	}
	last, start := len(r.blocks)-1, p.end-p.length
	if last < 0 || len(r.blocks[last]) == cap(r.blocks[last]) {
		r.blocks, last = append(r.blocks, make([]record, 0, min(r.count+1, longestBlock))), last+1
	}
	r.blocks[last] = append(r.blocks[last], record{start, p.length, p.wait, p.before, p.after, int32(p.id), number})
	r.count, r.earliest = r.count+1, min(r.earliest, start)
}

// events returns the records in full, in the order of their starts. They start at 0 if there is no origin.
func (r *records) events(origin *time.Duration) result.Events {
	events := slices.Grow(result.Events(nil), r.count)
	for _, block := range r.blocks {
		for _, e := range block {
			events = events[:len(events)+1]
			to, l := &events[len(events)-1], &r.labels[e.label]
			// The numbers go first. Go's write barrier reads a string before replacing it, and a fresh page would then fault twice.
			to.Duration, to.SafepointWait = e.length, e.wait
			to.Collection, to.UsedBefore, to.UsedAfter, to.EvacuationFailed = int(e.id)+1, e.before, e.after, l.evacuationFailed
			to.Role, to.Generation = l.role, l.generation
			to.Start = time.Time{}.Add(e.start - *cmp.Or(origin, &e.start))
			to.Kind, to.Name, to.Cause, to.Thread = l.kind, l.name, l.cause, l.thread
		}
	}
	events.Sort()
	return events
}
