package report

import (
	"slices"

	"example.com/gclab/heap"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// Achievements sets what each workload file asked for beside what its first whole run did.
func (g *Grid) Achievements() []Overview {
	var all []Overview
	runs := slices.DeleteFunc(slices.Clone(g.runs), func(r *result.Result) bool { return len(r.Figures) == 0 })
	for _, alike := range GroupBy(runs, func(r *result.Result) programKey { return keyOf(r).work.program }) {
		o := Overview{Title: "What the first run of " + g.traits[alike[0]][traitWorkload] + " did", Headings: []string{"asked", "achieved"}}
		for _, f := range alike[0].Figures {
			o.Lines = append(o.Lines, Line{words.Plain(f.Name), []string{inUnit(f.Asked, f.Unit), inUnit(f.Achieved, f.Unit)}})
		}
		all = append(all, o)
	}
	return all
}

func inUnit(value float64, unit result.Unit) string {
	switch unit {
	case result.Bytes:
		return heap.Size(value + 0.5).String()
	case result.Share:
		return words.ShareLabel(value)
	default:
		return words.Number(value)
	}
}
