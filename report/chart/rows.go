package chart

import (
	"image/color"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// axisHeight is the room that a labelled horizontal axis takes.
const axisHeight vg.Length = 34

const (
	binsPerDecade = 10
	paleStrength  = 0.4
)

// Samples is a named set of times.
type Samples struct {
	Name  string
	Pen   Pen
	Times []time.Duration
}

// Histograms draws one row for each set, on a common log axis. Each row is
// scaled to its own fullest bin, and a bin that holds anything can be seen.
func Histograms(axis Axis, rows []Samples) Chart {
	var names []string
	for _, row := range rows {
		names = append(names, row.Name)
	}
	edge := func(bin int) float64 { return axis.clamp(axis.Min * math.Pow(10, float64(bin)/binsPerDecade)) }
	binOf := func(value float64) int { return int(math.Log10(axis.clamp(value)/axis.Min) * binsPerDecade) }
	bins := max(1, binOf(axis.Max*(1+1e-9)))
	p := newRows(axis, names)
	for i, row := range rows {
		counts := make([]int, bins+1)
		for _, length := range row.Times {
			bin := binOf(length.Seconds())
			if edge(bin) >= axis.Max {
				bin--
			}
			counts[bin]++
		}
		p.Add(painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
			floor, room := y(-float64(i)-1), 0.85*(y(0)-y(-1))
			var bars []vg.Rectangle
			for bin, n := range counts {
				if n > 0 {
					height := max(1.5, room*vg.Length(n)/vg.Length(slices.Max(counts)))
					bars = append(bars, box(x(edge(bin))+0.25, floor, x(edge(bin+1))-0.25, floor+height))
				}
			}
			c.StrokeLine2(draw.LineStyle{Color: grey(axisGrey), Width: 0.5}, c.Min.X, floor, c.Max.X, floor)
			fill(c, row.Pen.Colour, bars...)
		}))
	}
	return Chart{width: narrow, height: max(plotHeight+lineHeight, axisHeight+24*vg.Length(len(rows))), paint: p.Draw}
}

// Shade tells the kinds of bar in one colour apart.
type Shade int

// The shades.
const (
	Full Shade = iota
	Pale
	Black
)

func (s Shade) of(pen Pen) color.Color {
	return []color.Color{Full: pen.Colour, Pale: tint(pen.Colour, paleStrength), Black: grey(inkGrey)}[s]
}

// Bar is a named amount, of a kind that the legend names, with a note at its end.
type Bar struct {
	Name, Kind, Note string
	Shade            Shade
	Value            float64
}

// Bars draws a horizontal bar for each amount.
func Bars(axis Axis, pen Pen, bars []Bar) Chart {
	chart := Chart{width: narrow, height: axisHeight + lineHeight*vg.Length(len(bars))}
	var names []string
	for _, bar := range bars {
		names = append(names, bar.Name)
		if k := (key{name: bar.Kind, patch: bar.Shade.of(pen)}); !slices.Contains(chart.legend, k) {
			chart.legend = append(chart.legend, k)
		}
	}
	p := newRows(axis, names)
	p.Add(painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
		for i, bar := range bars {
			middle, end := y(-float64(i)-0.5), max(x(axis.clamp(bar.Value)), c.Min.X+1)
			fill(c, bar.Shade.of(pen), box(c.Min.X, middle-5, end, middle+5))
			style, at := lettering(text.XLeft), end+3
			if at+widthOf(bar.Note) > c.Max.X {
				style, at = lettering(text.XRight), end-3
				if bar.Shade != Pale {
					style.Color = color.White
				}
			}
			c.FillText(style, vg.Point{X: at, Y: middle}, bar.Note)
		}
	}))
	chart.paint = p.Draw
	return chart
}
