package report

import (
	"fmt"
	"slices"
	"time"

	"example.com/gclab/result"
)

// firstPools returns a pool for every column. Any will do for its settings: they differ only in their rates.
func (g *grid) firstPools() section {
	first := section{pools: make([]*result.Pool, len(g.labels))}
	for _, s := range slices.Backward(g.sections) {
		for _, column := range s.columns() {
			first.pools[column] = s.pools[column]
		}
	}
	return first
}

func optionsInForce(r *result.Result) []string {
	var options []string
	for _, assignment := range slices.Concat(assignments(r.OptionsInForce), assignments(r.Inject)) {
		options = append(options, Plain(assignment))
	}
	return options
}

// settings returns what is needed to repeat each column's runs. A line on which all agree has one cell.
func (g *grid) settings(first section) []line {
	setting := func(name string, value func(*result.Result) string) row {
		return row{name, func(p *result.Pool) string {
			text := Plain(value(p.Runs[0]))
			return either(text == "", absent, text)
		}}
	}
	trait := func(name string, which ...int) row {
		return setting(name, func(r *result.Result) string {
			var parts []string
			for _, i := range which {
				parts = append(parts, g.traits[r][i])
			}
			return phrase(parts...)
		})
	}
	lines := first.lines([]row{
		trait("Workload", traitWorkload, traitSize), trait("Length", traitLength, traitWarmUp), trait("Mutators", traitMutators, traitSeed),
		trait("Heap", traitHeap, traitPages, traitPreTouch, traitVerify), trait("References", traitReferences),
		setting("GC workers", func(r *result.Result) string {
			return either(r.ParallelWorkers == 0, "", fmt.Sprintf("%d in a pause, %d concurrent", r.ParallelWorkers, r.ConcurrentWorkers))
		}),
		setting("Threads", func(r *result.Result) string { return string(r.Placement) }),
		trait("Machine", traitMachine),
		setting("System", func(r *result.Result) string {
			m := r.Machine
			return phrase(m.Kernel, either(m.Memory == 0, "", m.Memory.String()), either(m.HugePages == "", "", "huge pages: "+m.HugePages))
		}),
		trait("Build", traitBuild),
		setting("Day", func(r *result.Result) string {
			return either(r.Started.IsZero(), "", r.Started.Format(time.DateOnly))
		}),
	})
	for i, l := range lines {
		if len(slices.Compact(slices.Clone(l.Cells))) == 1 {
			lines[i].Cells = l.Cells[:1]
		}
	}
	return lines
}
