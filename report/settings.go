package report

import (
	"fmt"
	"slices"
	"time"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// firstPools returns a pool for every column. Any will do for its settings: they differ only in their rates.
func (g *Grid) firstPools() Section {
	first := Section{Pools: make([]*result.Pool, len(g.Labels))}
	for _, s := range slices.Backward(g.Sections) {
		for _, column := range s.Columns() {
			first.Pools[column] = s.Pools[column]
		}
	}
	return first
}

// OptionsInForce returns every option and fault of each column.
func (g *Grid) OptionsInForce() [][]string {
	options := make([][]string, len(g.Labels))
	for column, p := range g.firstPools().Pools {
		for _, assignment := range slices.Concat(words.Assignments(p.Runs[0].OptionsInForce), words.Assignments(p.Runs[0].Inject)) {
			options[column] = append(options[column], words.Plain(assignment))
		}
	}
	return options
}

// SettingLines returns what is needed to repeat each column's runs. A line on which all agree has one cell.
func (g *Grid) SettingLines() []Line {
	setting := func(name string, value func(*result.Result) string) row {
		return row{name, func(p *result.Pool) string {
			text := words.Plain(value(p.Runs[0]))
			return words.Either(text == "", words.Absent, text)
		}}
	}
	trait := func(name string, which ...int) row {
		return setting(name, func(r *result.Result) string {
			var parts []string
			for _, i := range which {
				parts = append(parts, g.traits[r][i])
			}
			return words.Phrase(parts...)
		})
	}
	lines := g.firstPools().lines([]row{
		trait("Workload", traitWorkload, traitSize), trait("Length", traitLength, traitWarmUp), trait("Mutators", traitMutators, traitSeed),
		trait("Heap", traitHeap, traitPages, traitPreTouch, traitVerify), trait("References", traitReferences),
		setting("GC workers", func(r *result.Result) string {
			return words.Either(r.ParallelWorkers == 0, "", fmt.Sprintf("%d in a pause, %d concurrent", r.ParallelWorkers, r.ConcurrentWorkers))
		}),
		setting("Threads", func(r *result.Result) string { return string(r.Placement) }),
		trait("Machine", traitMachine),
		setting("System", func(r *result.Result) string {
			m := r.Machine
			return words.Phrase(m.Kernel, words.Either(m.Memory == 0, "", m.Memory.String()), words.Either(m.HugePages == "", "", "huge pages: "+m.HugePages))
		}),
		trait("Build", traitBuild),
		setting("Day", func(r *result.Result) string {
			return words.Either(r.Started.IsZero(), "", r.Started.Format(time.DateOnly))
		}),
	})
	for i, l := range lines {
		if len(slices.Compact(slices.Clone(l.Cells))) == 1 {
			lines[i].Cells = l.Cells[:1]
		}
	}
	return lines
}
