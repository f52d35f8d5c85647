package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/gclab/result"
)

// grid is runs sorted into columns, by what was run, and sections, by load.
type grid struct {
	// labels name the columns.
	labels [][]string
	// names are the labels as a sentence uses them.
	names []string
	// sections has the closed loop first, if there is one, and then rising rates.
	sections []section
	// common holds the traits that all runs share, and is empty for the others.
	common traits
	// sameWork says that the columns differ only in how memory was managed.
	sameWork bool
	// varies marks the traits that are not common.
	varies [traitCount]bool
	runs   []*result.Result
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

// section is the runs at one rate, which is 0 for a closed loop.
type section struct {
	rate float64
	// pools has an entry for each column, nil where nothing was run.
	pools []*result.Pool
	// overheads is empty unless closed loops of the same work are compared on one machine.
	overheads map[*result.Pool]overhead
}

// newGrid returns nil if no run measured anything.
func newGrid(runs []*result.Result) *grid {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *result.Result) bool { return !r.Measured() })
	if len(runs) == 0 {
		return nil
	}
	return shared{traitsOfAll(runs), map[*result.Result]*result.Pool{}}.gridOf(runs)
}

func (s shared) gridOf(runs []*result.Result) *grid {
	g := &grid{shared: s, common: s.traits[runs[0]], sameWork: true, runs: runs}
	for _, r := range runs {
		for i, trait := range s.traits[r] {
			if trait != g.common[i] {
				g.common[i], g.varies[i] = "", true
				// Runs of different lengths still compare, by their rates.
				g.sameWork = g.sameWork && (i == traitLength || i == traitWarmUp || i >= traitHeap)
			}
		}
	}
	columns := groupBy(runs, g.identity)
	byRate := map[float64][]*result.Pool{}
	for column, alike := range columns {
		g.labels = append(g.labels, g.label(alike[0]))
		for _, repeats := range groupBy(alike, func(r *result.Result) float64 { return r.Rate }) {
			rate := repeats[0].Rate
			if byRate[rate] == nil {
				byRate[rate] = make([]*result.Pool, len(columns))
			}
			byRate[rate][column] = s.pool(repeats)
		}
	}
	g.names = g.shortNames(columns)
	for _, rate := range slices.Sorted(maps.Keys(byRate)) {
		next := section{rate: rate, pools: byRate[rate]}
		if rate == 0 && g.sameWork && !g.varies[traitMachine] {
			next.overheads = next.lowerBoundOverheads()
		}
		g.sections = append(g.sections, next)
	}
	return g
}

// works returns a grid for the runs of each piece of work, and one for all logs.
func (g *grid) works() []*grid {
	var grids []*grid
	for _, runs := range groupBy(g.runs, func(r *result.Result) string {
		t := g.traits[r]
		t[traitLength], t[traitWarmUp] = "", ""
		return either(r.Log != nil, "", phrase(t[:traitHeap]...))
	}) {
		grids = append(grids, g.gridOf(runs))
	}
	return grids
}

// groupBy keeps the order in which keys first appear.
func groupBy[T any, Key comparable](items []T, keyOf func(T) Key) (groups [][]T) {
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

// identity is equal for the runs of one column.
type identity struct {
	collector, options, faults string
	traits
}

func (g *grid) identity(r *result.Result) identity {
	return identity{r.Collector, strings.Join(assignments(r.Options), "\n"), strings.Join(assignments(r.Inject), "\n"), g.traits[r]}
}

// label returns the collector of a run, and all that sets its column apart.
func (g *grid) label(r *result.Result) []string {
	label := append([]string{Plain(r.Collector)}, choices(r.Settings)...)
	for i, trait := range g.traits[r] {
		if trait != g.common[i] {
			label = append(label, trait)
		}
	}
	return label
}

// shortNames gives each column its collector alone if that is enough, or for a log its file too, or else its whole label.
func (g *grid) shortNames(columns [][]*result.Result) (names []string) {
	withFile := func(label []string) string { return phrase(label[:min(2, len(label))]...) }
	byCollector, byFile := map[string]int{}, map[string]int{}
	for _, label := range g.labels {
		byCollector[label[0]]++
		byFile[withFile(label)]++
	}
	for column, label := range g.labels {
		switch {
		case byCollector[label[0]] == 1 || len(label) == 1:
			names = append(names, label[0])
		case columns[column][0].Log != nil && byFile[withFile(label)] == 1:
			names = append(names, fmt.Sprintf("%s (%s)", label[0], label[1]))
		default:
			names = append(names, fmt.Sprintf("%s (%s)", label[0], phrase(label[1:]...)))
		}
	}
	return names
}

// setting returns what all runs share: the work, and where it was done.
func (g *grid) setting() []string {
	return present(phrase(g.common[:traitMachine]...), phrase(g.common[traitMachine:]...))
}

func (g *grid) heading() string { return wrap(g.setting()...) }

func (s section) title() string {
	if s.rate == 0 {
		logs := 0
		for _, column := range s.columns() {
			if s.pools[column].Runs[0].Log != nil {
				logs++
			}
		}
		return either(logs == 0, "Closed loop", either(logs == len(s.columns()), "As logged", "Closed loop, or as logged"))
	}
	return "Open loop, " + exactRate(s.rate) + " ops/s"
}

// columns returns the columns that have runs in this section.
func (s section) columns() []int {
	var columns []int
	for column, p := range s.pools {
		if p != nil {
			columns = append(columns, column)
		}
	}
	return columns
}
