package page

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/report"
	"example.com/gclab/report/chart"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// mostPhasesDrawn is more than any collector has. A file may have any number.
const mostPhasesDrawn = 40

func sizeAxis(top heap.Size) chart.Axis {
	return chart.Axis{Max: float64(max(top, heap.KiB)), Binary: true, Format: func(bytes float64) string {
		return words.Either(bytes == 0, "0", heap.Size(bytes).String())
	}}
}

func runAxis(r *result.Result) chart.Axis {
	return chart.Axis{Label: "Time", Max: float64(r.Seconds), Format: words.TimeLabel}
}

// heapLevels returns every reading of the heap that a run has, in the order of time.
func heapLevels(r *result.Result) (used, live chart.Level) {
	used.Name, live.Name = "Heap in use", "Not known to be dead, at each survey"
	note := func(level *chart.Level, at result.Seconds, size heap.Size) {
		level.Points = append(level.Points, chart.Point{X: float64(at), Y: float64(size)})
	}
	for _, e := range r.Events {
		if e.UsedBefore > 0 && r.Log == nil {
			note(&used, result.Elapsed(e.Start), e.UsedBefore)
			note(&used, result.Elapsed(e.End()), e.UsedAfter)
		}
	}
	if r.Log != nil {
		for _, use := range r.Log.Heap {
			note(&used, use.End, use.Before)
			note(&used, use.End, use.After)
		}
	}
	if r.HeapMap != nil {
		for _, f := range r.HeapMap.Frames {
			note(&live, f.At, f.Live)
			note(&used, f.At, f.Used)
		}
	}
	if r.FinalHeap > 0 {
		note(&used, r.Seconds, r.FinalHeap)
	}
	slices.SortStableFunc(used.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
	return used, live
}

func timeline(s subject) []Figure {
	r := s.Runs[0]
	if r.Seconds == 0 {
		return nil
	}
	used, live := heapLevels(r)
	top := r.Heap
	for _, point := range slices.Concat(used.Points, live.Points) {
		top = max(top, heap.Size(point.Y))
	}
	lanes := []chart.Lane{{Name: "Pauses", Spans: covered(r, metrics.Pause)}}
	if spans := covered(r, metrics.Concurrent); len(spans) > 0 {
		lanes = append(lanes, chart.Lane{Name: "Concurrent", Shade: chart.Pale, Spans: spans})
	}
	if !s.StallsUnknown {
		lanes = append(lanes, chart.Lane{Name: "Stalls", Shade: chart.Black, Spans: covered(r, metrics.Stall)})
	}
	return []Figure{{"timeline " + s.name, s.name, s.load + ".", chart.Timeline(runAxis(r), sizeAxis(top), s.pen, used, live, lanes)}}
}

func timeByPhase(s subject) []Figure {
	shades := map[metrics.Kind]chart.Shade{metrics.Pause: chart.Full, metrics.Stall: chart.Black, metrics.Concurrent: chart.Pale}
	all := report.ByPhase(s.Runs...)
	var bars []chart.Bar
	longest := 1e-6
	for _, p := range all[:min(len(all), mostPhasesDrawn)] {
		share := float64(p.Total / s.Seconds)
		bars = append(bars, chart.Bar{
			Name: p.Name, Kind: string(p.Kind), Shade: shades[p.Kind], Value: share,
			Note: fmt.Sprintf("%s (%s×)", words.Timespan(p.Total), words.Count(p.Count)),
		})
		longest = max(longest, share)
	}
	if len(bars) == 0 || s.Seconds == 0 {
		return nil
	}
	axis := chart.Axis{Label: "Share of the run", Max: 1.6 * longest, Format: words.ShareLabel}
	caption := s.load + ", " + report.RunsAndTime(s.Pool) + "." + words.Either(len(all) > len(bars), fmt.Sprintf(" The first %d of %d phases.", len(bars), len(all)), "")
	return []Figure{{"phases " + s.name, s.name, caption, chart.Bars(axis, s.pen, bars)}}
}

func heapMap(s subject) []Figure {
	r := s.Runs[0]
	if r.HeapMap == nil || len(r.HeapMap.Frames) == 0 {
		return nil
	}
	frames, top := r.HeapMap.Frames, r.Heap
	for _, f := range frames {
		top = max(top, heap.Size(len(f.Spaces))*f.CellSize)
	}
	var spaces []string
	for _, name := range r.HeapMap.Spaces {
		spaces = append(spaces, words.Plain(name))
	}
	mosaic := chart.Mosaic(runAxis(r), sizeAxis(top), spaces, func(at float64) func(float64) chart.Tile {
		// A survey stands for the time since the one before.
		next, _ := slices.BinarySearchFunc(frames, at, func(f result.Frame, at float64) int { return cmp.Compare(float64(f.At), at) })
		frame := frames[min(next, len(frames)-1)]
		return func(address float64) chart.Tile {
			if space, live, inUse := frame.Cell(int(address / float64(frame.CellSize))); inUse {
				return chart.Tile{Kind: space, Strength: live}
			}
			return chart.Tile{Kind: -1}
		}
	})
	return []Figure{{"heap map " + s.name, s.name, s.load + ", " + words.Plural(len(frames), "survey") + ".", mosaic}}
}
