package report

import (
	"fmt"
	"maps"
	"slices"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// Grid is runs sorted into columns, by what was run, and sections, by load.
type Grid struct {
	// Labels name the columns.
	Labels [][]string
	// Names are the labels as a sentence uses them.
	Names []string
	// Sections has the closed loop first, if there is one, and then rising rates.
	Sections []Section
	// common holds the traits that all runs share, and is empty for the others.
	common traits
	// SameWork says that the columns differ only in how memory was managed.
	SameWork               bool
	sameMachine, sameBuild bool
	runs                   []*result.Result
	shared
}

// shared is what is worked out once, for a grid and the grids of its works.
type shared struct {
	traits map[*result.Result]traits
	// pools are found by the first of their runs.
	pools map[*result.Result]*result.Pool
}

func (s shared) pool(repeats []*result.Result) *result.Pool {
	if s.pools[repeats[0]] == nil {
		s.pools[repeats[0]] = result.NewPool(repeats)
	}
	return s.pools[repeats[0]]
}

// Section is the runs at one rate, which is 0 for a closed loop.
type Section struct {
	Rate float64
	// Pools has an entry for each column, nil where nothing was run.
	Pools []*result.Pool
	// overheads is empty unless closed loops of the same work are compared on one machine.
	overheads map[*result.Pool]overhead
}

// NewGrid returns nil if no run measured anything.
func NewGrid(runs []*result.Result) *Grid {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *result.Result) bool { return !r.Measured() })
	if len(runs) == 0 {
		return nil
	}
	return shared{traitsOfAll(runs), map[*result.Result]*result.Pool{}}.gridOf(runs)
}

func (s shared) gridOf(runs []*result.Result) *Grid {
	g := &Grid{shared: s, common: s.traits[runs[0]], SameWork: true, sameMachine: true, sameBuild: true, runs: runs}
	first := keyOf(runs[0])
	for _, r := range runs {
		key := keyOf(r)
		g.SameWork = g.SameWork && key.work == first.work
		g.sameMachine, g.sameBuild = g.sameMachine && key.machine == first.machine, g.sameBuild && key.build == first.build
		for i, trait := range s.traits[r] {
			if trait != g.common[i] {
				g.common[i] = ""
			}
		}
	}
	columns := groupAlike(runs, keyOf, func(a, b *result.Result) bool { return sameChoices(a.Settings, b.Settings) })
	byRate := map[float64][]*result.Pool{}
	for column, alike := range columns {
		g.Labels = append(g.Labels, g.label(alike[0]))
		for _, repeats := range GroupBy(alike, func(r *result.Result) float64 { return r.Rate }) {
			rate := repeats[0].Rate
			if byRate[rate] == nil {
				byRate[rate] = make([]*result.Pool, len(columns))
			}
			byRate[rate][column] = s.pool(repeats)
		}
	}
	g.Names = g.shortNames(columns)
	for _, rate := range slices.Sorted(maps.Keys(byRate)) {
		next := Section{Rate: rate, Pools: byRate[rate]}
		if rate == 0 && g.SameWork && g.sameMachine {
			next.overheads = next.lowerBoundOverheads()
		}
		g.Sections = append(g.Sections, next)
	}
	return g
}

// Works returns a grid for the runs of each piece of work, and one for all logs.
func (g *Grid) Works() []*Grid {
	var grids []*Grid
	for _, runs := range GroupBy(g.runs, func(r *result.Result) workKey {
		if r.Log != nil {
			return workKey{}
		}
		return keyOf(r).work
	}) {
		grids = append(grids, g.gridOf(runs))
	}
	return grids
}

// label returns the collector of a run, and all that sets its column apart.
func (g *Grid) label(r *result.Result) []string {
	label := append([]string{words.Plain(r.Collector)}, choices(r.Settings)...)
	for i, trait := range g.traits[r] {
		if trait != g.common[i] {
			label = append(label, trait)
		}
	}
	return label
}

// shortNames gives each column its collector alone if that is enough, or for a log its file too, or else its whole label.
func (g *Grid) shortNames(columns [][]*result.Result) (names []string) {
	withFile := func(label []string) string { return words.Phrase(label[:min(2, len(label))]...) }
	byCollector, byFile := map[string]int{}, map[string]int{}
	for _, label := range g.Labels {
		byCollector[label[0]]++
		byFile[withFile(label)]++
	}
	for column, label := range g.Labels {
		switch {
		case byCollector[label[0]] == 1 || len(label) == 1:
			names = append(names, label[0])
		case columns[column][0].Log != nil && byFile[withFile(label)] == 1:
			names = append(names, fmt.Sprintf("%s (%s)", label[0], label[1]))
		default:
			names = append(names, fmt.Sprintf("%s (%s)", label[0], words.Phrase(label[1:]...)))
		}
	}
	return names
}

// Workload returns the workload of all runs, if they have the same.
func (g *Grid) Workload() string { return g.common[traitWorkload] }

// SharedWork returns what all runs share of the work and its heap.
func (g *Grid) SharedWork() string { return words.Phrase(g.common[:traitMachine]...) }

// Heading returns what all runs share: the work, and where it was done.
func (g *Grid) Heading() []string {
	return words.Present(g.SharedWork(), words.Phrase(g.common[traitMachine:]...))
}

// Title names the section's load.
func (s Section) Title() string {
	if s.Rate == 0 {
		logs := 0
		for _, column := range s.Columns() {
			if s.Pools[column].Runs[0].Log != nil {
				logs++
			}
		}
		return words.Either(logs == 0, "Closed loop", words.Either(logs == len(s.Columns()), "As logged", "Closed loop, or as logged"))
	}
	return "Open loop, " + words.ExactRate(s.Rate) + " ops/s"
}

// Columns returns the columns that have runs in this section.
func (s Section) Columns() []int {
	var columns []int
	for column, p := range s.Pools {
		if p != nil {
			columns = append(columns, column)
		}
	}
	return columns
}

// HeapSeries is the columns that differ only in the size of the heap.
type HeapSeries struct {
	Name    string
	Columns []int
}

// AcrossHeaps sorts a section's columns into series.
func (g *Grid) AcrossHeaps(s Section) (all []HeapSeries) {
	run := func(column int) *result.Result { return s.Pools[column].Runs[0] }
	butForHeap := func(column int) runKey {
		key := keyOf(run(column))
		// Large heaps are not pre-touched, and that must not break a series in two.
		key.memory.heap, key.memory.preTouch = 0, false
		return key
	}
	for _, columns := range groupAlike(s.Columns(), butForHeap, func(a, b int) bool { return sameChoices(run(a).Settings, run(b).Settings) }) {
		t := g.traits[run(columns[0])]
		label := slices.DeleteFunc(slices.Clone(g.Labels[columns[0]]), func(part string) bool { return part == t[traitHeap] || part == t[traitPreTouch] })
		all = append(all, HeapSeries{words.Phrase(label...), columns})
	}
	return all
}

// OpenSections returns those of open loops.
func (g *Grid) OpenSections() []Section {
	return slices.DeleteFunc(slices.Clone(g.Sections), func(s Section) bool { return s.Rate == 0 })
}
