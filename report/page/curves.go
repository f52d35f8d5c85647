package page

import (
	"cmp"
	"slices"

	"example.com/gclab/heap"
	"example.com/gclab/report"
	"example.com/gclab/report/chart"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
	"example.com/gclab/stats"
)

// quantity is a time that curves show. Its value is 0 where it was not measured.
type quantity struct {
	name string
	// tail says that it spans decades.
	tail bool
	of   func(*result.Pool) stats.Estimate
}

func perOperation(name string, cost func(*result.Result) result.Seconds) quantity {
	return quantity{name: name + " per operation", of: func(p *result.Pool) stats.Estimate {
		if p.CollectorCPU == nil || p.MutatorCPU == nil || p.Slowest == 0 {
			return stats.Estimate{}
		}
		return report.MeanOf(p, func(r *result.Result) float64 { return float64(cost(r)) / float64(r.Operations) })
	}}
}

// quantities leaves the mutators' time out of an open loop's, since they spin while they wait.
func quantities(open bool) []quantity {
	tail := func(name string, of func(*result.Pool) result.Seconds) quantity {
		return quantity{name, true, func(p *result.Pool) stats.Estimate { return stats.Estimate{Value: float64(of(p))} }}
	}
	if open {
		return []quantity{
			tail("p99 latency", func(p *result.Pool) result.Seconds { return p.Latency.P99 }),
			tail("p99.9 latency", func(p *result.Pool) result.Seconds { return p.Latency.P999 }),
			perOperation("Collector CPU", func(r *result.Result) result.Seconds { return *r.CollectorCPU }),
		}
	}
	return []quantity{
		perOperation("Time", func(r *result.Result) result.Seconds { return r.Seconds }),
		perOperation("CPU", func(r *result.Result) result.Seconds { return *r.CollectorCPU + *r.MutatorCPU }),
		tail("Longest pause", func(p *result.Pool) result.Seconds { return p.Pauses.Max }),
	}
}

// stop is a pool's place on the curve that it names.
type stop struct {
	subject
	x float64
}

// curvesOf draws each work against the heap and against the load, where those vary.
func curvesOf(g *report.Grid) []Figure {
	var figures []Figure
	works := g.Works()
	for _, w := range works {
		if !w.SameWork {
			continue
		}
		var ofWork []Figure
		for _, s := range w.Sections[:min(len(w.Sections), mostRatesDrawn)] {
			ofWork = append(ofWork, againstHeap(w, s)...)
		}
		for _, f := range append(ofWork, againstLoad(w)...) {
			f.Name, f.Caption = words.Either(len(works) > 1, w.WorkName()+" ", "")+f.Name, w.WorkName()+". "+f.Caption
			figures = append(figures, f)
		}
	}
	return figures
}

func againstHeap(g *report.Grid, s report.Section) []Figure {
	var curves [][]stop
	var top heap.Size
	pens := pensOf(g)
	for _, series := range g.AcrossHeaps(s) {
		var curve []stop
		for _, column := range series.Columns {
			p := s.Pools[column]
			curve, top = append(curve, stop{subject{name: series.Name, pen: pens[column], Pool: p}, float64(p.Runs[0].Heap)}), max(top, p.Runs[0].Heap)
		}
		curves = append(curves, curve)
	}
	x := sizeAxis(top + top/20)
	x.Label = "Heap"
	figures := drawCurves(curves, x, "heap size", s.Title()+".", quantities(s.Rate > 0))
	for i := range figures {
		figures[i].Name += words.Either(s.Rate > 0, " at "+words.Decimal(s.Rate), "")
	}
	return figures
}

func againstLoad(g *report.Grid) []Figure {
	var stops []stop
	x := chart.Axis{Label: "Operations a second", Format: words.Number}
	for _, s := range g.OpenSections() {
		for _, subject := range subjectsOf(g, s) {
			stops, x.Max = append(stops, stop{subject, s.Rate}), 1.05*s.Rate
		}
	}
	curves := report.GroupBy(stops, func(s stop) int { return s.column })
	return drawCurves(curves, x, "load", "Where a loop fell behind, latency grows with the length of the run.", quantities(true))
}

func drawCurves(curves [][]stop, x chart.Axis, against, caption string, shown []quantity) (figures []Figure) {
	if !slices.ContainsFunc(curves, func(curve []stop) bool { return len(curve) > 1 }) {
		return nil
	}
	for _, q := range shown {
		var all []chart.Series
		var values []float64
		for _, curve := range curves[:min(len(curves), mostColumnsDrawn)] {
			series := q.along(curve)
			for _, point := range series.Points {
				values = append(values, point.Y)
			}
			all = append(all, series)
		}
		if len(values) == 0 {
			continue
		}
		y := chart.Axis{Label: q.name, Max: 1.2 * slices.Max(values), Format: words.TimeLabel}
		if q.tail {
			y = timeAxis(q.name, values)
		}
		title := q.name + " against " + against
		figures = append(figures, Figure{title, title, caption, chart.Lines(x, y, all)})
	}
	return figures
}

func (q quantity) along(curve []stop) chart.Series {
	series := chart.Series{Name: curve[0].name, Pen: curve[0].pen}
	for _, s := range slices.SortedFunc(slices.Values(curve), func(a, b stop) int { return cmp.Compare(a.x, b.x) }) {
		if e := q.of(s.Pool); e.Value > 0 {
			bar := cmp.Or(e.Interval, &stats.Interval{Low: e.Value, High: e.Value})
			series.Points = append(series.Points, chart.Point{X: s.x, Y: e.Value})
			series.Ranges = append(series.Ranges, chart.Span{From: bar.Low, To: bar.High})
		}
	}
	return series
}
