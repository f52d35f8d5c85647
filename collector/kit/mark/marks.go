// Package mark is parallel tri-colour marking, in a pause or beside the mutators.
//
// An object is white until it is pushed, grey while it is queued, and black
// once its bit is set and its slots are pushed. The bit is tested when an
// object is popped, not when it is pushed, so that every cache miss of the trace
// falls inside a prefetched batch. It also means that mutators only ever log
// addresses, and no barrier writes the bitmap.
//
// In a pause the same trace can also move objects: see [Copying].
//
// Invariants:
//   - Of the workers that pop an object, only the one that sets its bit scans and counts it.
//   - A queued object at or above its limit is never read, so it may move or be freed.
//   - The marker orders nothing against mutators. It sees a slot's value from
//     before or after a store, and the collector's barrier must answer for the other.
package mark

import "example.com/gclab/heap"

// Marks is what marking has found out about an arena.
//
// Each granule has a limit, its top at mark start. Objects at or above it were
// allocated later: they count as live, and are neither marked nor scanned.
type Marks struct {
	// Bitmap has a bit set at the start of each marked object.
	Bitmap heap.Bitmap

	limits  heap.Map[heap.Address]
	tallies []heap.Map[tally] // one for each worker, so that counting needs no atomics
}

// tally counts the marked objects that start in one granule.
type tally struct {
	bytes   heap.Size
	objects int
}

func (t *tally) add(size heap.Size) {
	t.bytes += size
	t.objects++
}

// NewMarks returns marks with every limit at zero, for up to the given number of workers.
func NewMarks(arena heap.Arena, granule heap.Size, workers int) *Marks {
	m := &Marks{Bitmap: heap.NewBitmap(arena), limits: heap.NewMap[heap.Address](arena, granule)}
	for range workers {
		m.tallies = append(m.tallies, heap.NewLazyMap[tally](arena, granule))
	}
	return m
}

// Granule returns the memory that one limit and one count cover.
func (m *Marks) Granule() heap.Size { return m.limits.Granule() }

// SetLimit sets the limit of each granule that s touches.
func (m *Marks) SetLimit(s heap.Span, limit heap.Address) {
	limits := m.limits.Over(s)
	for i := range limits {
		limits[i] = limit
	}
}

// Limit returns the limit of the granule that holds a.
func (m *Marks) Limit(a heap.Address) heap.Address { return *m.limits.At(a) }

// IsLive reports whether an object is marked, or too new to need a mark.
func (m *Marks) IsLive(object heap.Address) bool {
	return object >= *m.limits.At(object) || m.Bitmap.IsSet(object)
}

// Marked returns the size and number of the marked objects that start in the granules of s.
func (m *Marks) Marked(s heap.Span) (bytes heap.Size, objects int) {
	for _, tallies := range m.tallies {
		for _, t := range tallies.Over(s) {
			bytes += t.bytes
			objects += t.objects
		}
	}
	return bytes, objects
}

// Absorb marks whatever other has marked in s. No marker may be running.
func (m *Marks) Absorb(other *Marks, s heap.Span) {
	if _, objects := other.Marked(s); objects == 0 {
		return
	}
	for object := other.Bitmap.Next(s); object < s.End; object = other.Bitmap.Next(s) {
		if m.Bitmap.Claim(object) {
			m.tallies[0].At(object).add(object.ObjectSize())
		}
		s.Start = object.Plus(heap.Word)
	}
}

// Clear forgets the marks and limits of s, which is whole granules.
func (m *Marks) Clear(s heap.Span) {
	for !s.Empty() {
		granule := s.Take(m.limits.Granule())
		if _, objects := m.Marked(granule); objects > 0 {
			m.Bitmap.Clear(granule)
			for _, tallies := range m.tallies {
				*tallies.At(granule.Start) = tally{}
			}
		}
		*m.limits.At(granule.Start) = 0
	}
}
