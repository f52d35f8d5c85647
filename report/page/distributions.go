package page

import (
	"math"
	"slices"
	"strconv"

	"example.com/gclab/metrics"
	"example.com/gclab/report"
	"example.com/gclab/report/chart"
	"example.com/gclab/report/words"
)

const (
	// curvePoints is how many points a curve has at most.
	curvePoints = 160
	// shortestTime is where a log axis puts a time of zero, if it has no other.
	shortestTime = 1e-6
)

// timeAxis returns a log axis that holds every time above zero.
func timeAxis(label string, times []float64) chart.Axis {
	times = slices.DeleteFunc(times, func(t float64) bool { return t <= 0 })
	if len(times) == 0 {
		times = []float64{shortestTime}
	}
	return chart.Decades(label, max(slices.Min(times), 1e-9), max(slices.Max(times), 1e-9), words.TimeLabel)
}

// loads names the loads that subjects were under.
func loads(subjects []subject) string {
	var names []string
	for _, s := range subjects {
		if !slices.Contains(names, s.load) {
			names = append(names, s.load)
		}
	}
	return words.Enumerate(names) + "."
}

func distributions(g *report.Grid, leading []subject) []Figure {
	figures := eventsByPercentile("Pause", metrics.Pause, leading)
	open := g.OpenSections()
	for _, s := range open[max(0, len(open)-mostRatesDrawn):] {
		figures = append(figures, latencyByPercentile(s, subjectsOf(g, s))...)
	}
	return slices.Concat(figures, eventsByPercentile("Stall", metrics.Stall, leading), eventHistograms(leading), utilisation(leading))
}

func eventsByPercentile(noun string, kind metrics.Kind, subjects []subject) []Figure {
	var curves []chart.Series
	for _, s := range subjects {
		sorted := s.Lengths(kind)
		curves = appendTail(curves, s, int64(len(sorted)), func(rank int64) float64 { return sorted[rank-1].Seconds() })
	}
	return byPercentile(noun, noun+" by percentile", loads(subjects), curves)
}

func latencyByPercentile(load report.Section, subjects []subject) []Figure {
	var curves []chart.Series
	for _, s := range subjects {
		s.name += words.Either(s.Sustained(), "", " (fell behind)")
		latencies := s.Latencies()
		curves = appendTail(curves, s, s.Latency.Count, func(rank int64) float64 { return latencies.Ranked(rank).Seconds() })
	}
	return byPercentile("Latency", "Latency at "+words.Decimal(load.Rate),
		load.Title()+", from each operation's planned start.", curves)
}

// appendTail adds a curve that has the kth longest of n samples at n/k, which
// is where "one in n/k is as long" belongs.
func appendTail(curves []chart.Series, s subject, n int64, ranked func(rank int64) float64) []chart.Series {
	if n == 0 {
		return curves
	}
	curve := chart.Series{Name: s.name, Pen: s.pen, MarkLast: true}
	for step := range curvePoints + 1 {
		k := int64(math.Round(math.Pow(float64(n), 1-float64(step)/curvePoints)))
		curve.Points = append(curve.Points, chart.Point{X: float64(n) / float64(k), Y: ranked(n + 1 - k)})
	}
	curve.Points = slices.Compact(curve.Points)
	return append(curves, curve)
}

func byPercentile(noun, name, caption string, curves []chart.Series) []Figure {
	if len(curves) == 0 {
		return nil
	}
	var times []float64
	rarest := 1.0
	for _, curve := range curves {
		for _, point := range curve.Points {
			times, rarest = append(times, point.Y), max(rarest, point.X)
		}
	}
	x := chart.Decades("Percentile", 1, rarest, func(oneIn float64) string {
		return strconv.FormatFloat(100-100/oneIn, 'f', max(0, int(math.Round(math.Log10(oneIn)))-2), 64)
	})
	return []Figure{{name, noun + " by percentile", caption, chart.Lines(x, timeAxis(noun, times), curves)}}
}

func eventHistograms(subjects []subject) []Figure {
	var rows []chart.Samples
	var times []float64
	for _, s := range subjects {
		for _, kind := range []metrics.Kind{metrics.Pause, metrics.Stall} {
			lengths := s.Lengths(kind)
			if len(lengths) == 0 {
				continue
			}
			rows = append(rows, chart.Samples{Name: s.name + ": " + words.Plural(len(lengths), string(kind)), Pen: s.pen, Times: lengths})
			firstAboveZero, _ := slices.BinarySearch(lengths, 1)
			times = append(times, lengths[min(firstAboveZero, len(lengths)-1)].Seconds(), lengths[len(lengths)-1].Seconds())
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return []Figure{{"histograms", "How many of each length", loads(subjects) + " Each row is scaled to its fullest bin.",
		chart.Histograms(timeAxis("Length", times), rows)}}
}
