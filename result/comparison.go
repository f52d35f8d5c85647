package result

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Comparison is a set of runs, in the order in which they were made.
type Comparison struct {
	Format int `json:"format"`
	// Partial says that the comparison was interrupted.
	Partial  bool       `json:"partial,omitempty"`
	Runs     []*Result  `json:"runs"`
	Failures []*Failure `json:"failures,omitempty"`
	// Controls are open loops that did nothing, which show the machine's own latency.
	Controls []*Result `json:"idle_controls,omitempty"`
	// LatencyLimit, if set, asks reports for the highest rate that meets it.
	LatencyLimit LatencyLimit `json:"latency_limit,omitzero"`
	// Copies counts the runs that [Comparison.DropCopies] has dropped.
	Copies int `json:"-"`
}

// Add takes in another comparison's runs.
func (c *Comparison) Add(other *Comparison) {
	c.Partial, c.LatencyLimit = c.Partial || other.Partial, cmp.Or(other.LatencyLimit, c.LatencyLimit)
	c.Runs, c.Failures = append(c.Runs, other.Runs...), append(c.Failures, other.Failures...)
	c.Controls = append(c.Controls, other.Controls...)
}

// Checksums compares the checksums of runs that did the same work. It returns
// how many runs had another to be checked against, and the first disagreement.
func (c *Comparison) Checksums() (checked int, err error) {
	type work struct {
		workload     string
		definition   Definition
		size         int
		seed, warmUp uint64
		operations   uint64
	}
	type group struct {
		first *Result
		runs  int
	}
	groups := map[work][]group{}
	for _, r := range c.Runs {
		if r.Checksum == "" {
			continue
		}
		key := work{r.Workload, r.Definition, r.Size, r.Seed, r.WarmUp, r.Operations}
		// Runs of a set duration do different numbers of operations.
		i := slices.IndexFunc(groups[key], func(g group) bool { return slices.Equal(g.first.MutatorOperations, r.MutatorOperations) })
		if i < 0 {
			groups[key] = append(groups[key], group{r, 1})
			continue
		}
		g := &groups[key][i]
		if g.runs++; g.runs == 2 {
			checked++ // the first now has another too
		}
		if checked++; err == nil && g.first.Checksum != r.Checksum {
			err = &Failure{Kind: Corruption, Message: fmt.Sprintf("checksums disagree on %s: %s gave %s and %s gave %s",
				r.Workload, g.first.Collector, g.first.Checksum, r.Collector, r.Checksum)}
		}
	}
	return checked, err
}

// Err returns every unexpected failure, joined, or nil. Its kind is Corruption if any
// failure's is, and OutOfMemory only if that is how every run ended.
func (c *Comparison) Err() error {
	_, err := c.Checksums()
	corrupt, starved := err != nil, len(c.Runs) == 0
	for _, failure := range c.Failures {
		if failure.Expected {
			continue
		}
		err = errors.Join(err, failure)
		corrupt = corrupt || failure.Kind == Corruption
		starved = starved && failure.Kind == OutOfMemory
	}
	switch {
	case err == nil:
		return nil
	case corrupt:
		return &Failure{Kind: Corruption, Message: err.Error()}
	case starved:
		return &Failure{Kind: OutOfMemory, Message: err.Error()}
	}
	return &Failure{Kind: OtherFailure, Message: err.Error()}
}
