package page

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/report/chart"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

func utilisation(subjects []subject) []Figure {
	if subjects = slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return s.Seconds == 0 }); len(subjects) == 0 {
		return nil
	}
	// The axis starts below the shortest of the collectors' longest pauses, where every curve is at zero.
	windows := []float64{time.Millisecond.Seconds()}
	for _, s := range subjects {
		windows = append(windows, float64(s.Pauses.Max), float64(s.Runs[0].Seconds))
	}
	x := timeAxis("Window", windows)
	var curves []chart.Series
	for _, s := range subjects {
		curves = append(curves, chart.Series{Name: s.name, Pen: s.pen, Points: utilisationCurve(s.Runs, x.Min)})
	}
	y := chart.Axis{Label: "Left to the program", Max: 1, Format: words.ShareLabel}
	return []Figure{{"utilisation", "Minimum mutator utilisation",
		loads(subjects) + " In the worst window of each length, the share in which no mutator was paused or stalled.", chart.Lines(x, y, curves)}}
}

// utilisationCurve has, for each window up to the shortest run, the worst of the runs.
func utilisationCurve(runs []*result.Result, shortest float64) []chart.Point {
	longest := math.Inf(1)
	for _, r := range runs {
		longest = min(longest, float64(r.Seconds))
	}
	points := make([]chart.Point, curvePoints)
	for i := range points {
		points[i] = chart.Point{X: min(longest, shortest*math.Pow(longest/shortest, float64(i)/(curvePoints-1))), Y: 1}
	}
	for _, r := range runs {
		lost := covered(r, metrics.Pause, metrics.Stall)
		for i, point := range points {
			points[i].Y = min(point.Y, minimumUtilisation(lost, point.X))
		}
	}
	return points
}

// covered returns the times of a run in which an event of these kinds was under way, in order and apart.
func covered(r *result.Result, kinds ...metrics.Kind) []chart.Span {
	spans := make([]chart.Span, 0, len(r.Events))
	for i := range r.Events {
		e := &r.Events[i]
		if from, to := max(result.Elapsed(e.Start), 0), min(result.Elapsed(e.End()), r.Seconds); slices.Contains(kinds, e.Kind) && from <= to {
			spans = append(spans, chart.Span{From: float64(from), To: float64(to)})
		}
	}
	slices.SortFunc(spans, func(a, b chart.Span) int { return cmp.Compare(a.From, b.From) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.From <= merged[last].To {
			merged[last].To = max(merged[last].To, s.To)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// minimumUtilisation returns the least share of any window that lies outside
// the lost spans (Cheng and Blelloch's MMU).
//
// Some worst window starts where a span does. If that one runs past the end of
// the run, moving it back loses nothing, so it cannot overstate the loss.
func minimumUtilisation(lost []chart.Span, window float64) float64 {
	var worst, whole float64 // whole is the length of lost[first:next]
	next := 0
	for first, span := range lost {
		end := span.From + window
		for ; next < len(lost) && lost[next].To <= end; next++ {
			whole += lost[next].To - lost[next].From
		}
		if next == first {
			return 0
		}
		inside := whole
		if next < len(lost) {
			inside += max(0, end-lost[next].From)
		}
		worst, whole = max(worst, inside), whole-(span.To-span.From)
	}
	return max(0, 1-worst/window)
}
