package evacuate

import (
	"time"

	"example.com/gclab/heap"
)

// Stats is what an evacuation did.
type Stats struct {
	// Ages holds the bytes that were copied into the survivor space, by their new age.
	Ages Ages
	// Promoted went from young to old, and Moved from old to old.
	Promoted, Moved heap.Size
	// Failed is the size of the objects that were left in place.
	Failed heap.Size
	// FromEden is how much of all that had never been collected before.
	FromEden heap.Size
	// Cards were scanned, which took each worker CardTime on average.
	Cards    int
	CardTime time.Duration
}

// Copied returns the size of all copies.
func (s Stats) Copied() heap.Size { return s.Ages.Total() + s.Promoted + s.Moved }

// add moves the counts of one of so many copiers into s.
func (s *Stats) add(c *Copier, copiers int) {
	survived, old, failed := &c.copied[Survivor], &c.copied[Old], &c.failed
	for age := range tenured {
		s.Promoted += old[age]
		s.Failed += failed[age]
	}
	for age, bytes := range survived[:heap.MaxAge] {
		s.Ages[age+1] += bytes
	}
	s.Moved += old[tenured]
	s.Failed += failed[tenured]
	s.FromEden += survived[0] + old[0] + failed[0]
	s.Cards += c.cards
	s.CardTime += c.cardTime / time.Duration(copiers)
	c.counts = counts{}
}

// counts is one copier's work in one pause. Bytes are by cohort, and copies by destination too.
type counts struct {
	copied   [2][tenured + 1]heap.Size
	failed   [tenured + 1]heap.Size
	cards    int
	cardTime time.Duration
}

// Ages is a size for each age.
type Ages [heap.MaxAge + 1]heap.Size

// Total returns the sum over all ages.
func (a *Ages) Total() (total heap.Size) {
	for _, bytes := range a {
		total += bytes
	}
	return total
}

// Threshold returns the next tenuring threshold: the first age by which the
// survivors exceed the desired size, and at most limit.
func (a *Ages) Threshold(desired heap.Size, limit int) int {
	var total heap.Size
	for age, bytes := range a[:limit] {
		if total += bytes; total > desired {
			return age
		}
	}
	return limit
}
