package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"gonum.org/v1/gonum/floats"

	"example.com/gclab/stats"
)

const absent = "-"

// A cell is one measure: the ratio, and what it was made from.
type cell struct{ ratio, basis string }

// A row has a cell for each measure, or says why it has none.
type row struct {
	design, title string
	measures      []measure
	cells         []cell
	err           error
}

func (o outcome) row() row {
	r := row{design: o.design, title: o.job.String(), measures: o.job.measures(), err: o.err}
	if o.err == nil {
		for _, m := range r.measures {
			r.cells = append(r.cells, m.compare(m.values(o.samples[ours]), m.values(o.samples[theirs])))
		}
	}
	return r
}

// compareTails returns the ratio of the medians of latencies in microseconds.
func compareTails(gclab, hotSpot []float64) (stats.Ratio, cell) {
	const millisecond = 1000
	var medians [sides]float64
	var slow [sides]int
	for side, values := range [sides][]float64{gclab, hotSpot} {
		sorted := slices.Sorted(slices.Values(values))
		within, _ := slices.BinarySearch(sorted, millisecond)
		medians[side], slow[side] = (sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2])/2, len(sorted)-within
	}
	ratio, ok := stats.RatioOf(medians[:1], medians[1:])
	return ratio, cell{ratioText(ratio, ok), fmt.Sprintf("%s ÷ %s µs, over 1 ms in %d and %d runs", figure(medians[ours]), figure(medians[theirs]), slow[ours], slow[theirs])}
}

func (m measure) ratio(gclab, hotSpot []float64) (stats.Ratio, bool) {
	if m.tail && len(gclab) > 0 {
		ratio, _ := compareTails(gclab, hotSpot)
		return ratio, ratio.Value > 0
	}
	return stats.RatioOf(gclab, hotSpot)
}

func (m measure) compare(gclab, hotSpot []float64) cell {
	if m.tail {
		_, c := compareTails(gclab, hotSpot)
		return c
	}
	mean := func(values []float64) string {
		if estimate, ok := stats.Mean(values); ok {
			return figure(estimate.Value)
		}
		return absent
	}
	ratio := ratioText(stats.RatioOf(gclab, hotSpot))
	if mean(gclab) == "0" && floats.Sum(hotSpot) > 0 {
		ratio = "0"
	} else if mean(hotSpot) == "0" && floats.Sum(gclab) > 0 {
		ratio = "∞"
	}
	return cell{ratio, fmt.Sprintf("%s ÷ %s %s", mean(gclab), mean(hotSpot), m.unit)}
}

// summary sums up one design's cases, and says how many each figure rests on.
func summary(outcomes []outcome) row {
	r := row{design: outcomes[0].design, title: "geometric mean", measures: outcomes[0].job.measures()}
	for _, m := range r.measures {
		var ratios []stats.Ratio
		var sums [sides][]float64 // over the cases, for each repeat
		counted := 0
		for _, o := range outcomes {
			values := [sides][]float64{m.values(o.samples[ours]), m.values(o.samples[theirs])}
			if m.summed && o.err == nil {
				counted++
				sums = [sides][]float64{add(values[ours], sums[ours]), add(values[theirs], sums[theirs])}
			} else if ratio, ok := m.ratio(values[ours], values[theirs]); ok {
				counted++
				ratios = append(ratios, ratio)
			}
		}
		c := cell{ratioText(stats.GeometricMean(ratios)), fmt.Sprintf("%d of %d cases", counted, len(outcomes))}
		if m.summed {
			total := m.compare(sums[ours], sums[theirs])
			c = cell{total.ratio, total.basis + ", the sum of " + c.basis}
		}
		r.cells = append(r.cells, c)
	}
	return r
}

func add(values, sums []float64) []float64 {
	if sums != nil {
		floats.Add(values, sums)
	}
	return values
}

func ratioText(r stats.Ratio, ok bool) string {
	switch {
	case !ok:
		return absent
	case r.Interval == nil:
		return figure(r.Value)
	}
	text := fmt.Sprintf("%s [%s, %s]", figure(r.Value), figure(r.Interval.Low), figure(r.Interval.High))
	if r.Verdict() == stats.NoClearDifference {
		text += " ~"
	}
	return text
}

// figure shows at least three significant digits.
func figure(value float64) string {
	if value == 0 {
		return "0"
	}
	return strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(value)))), 64)
}

func (r row) String() string {
	if r.err != nil {
		return fmt.Sprintf("%s, %s\n  FAILED on %v\n", r.design, r.title, r.err)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %s\n", r.design, r.title)
	for i, m := range r.measures {
		fmt.Fprintf(&text, "  %-13s %-27s %s\n", m.name, r.cells[i].ratio, r.cells[i].basis)
	}
	return text.String()
}

func markdown(rows []row) string {
	t := table.NewWriter()
	header := table.Row{"Collector", "Case"}
	for i, r := range rows {
		if i == 0 {
			for _, m := range r.measures {
				header = append(header, m.name)
			}
			t.AppendHeader(header)
		}
		line := table.Row{r.design, r.title}
		if r.err != nil {
			line = append(line, "Failed on "+r.err.Error())
		}
		for _, c := range r.cells {
			line = append(line, c.ratio+"\n"+c.basis)
		}
		t.AppendRow(line)
	}
	return t.RenderMarkdown() + "\n"
}
