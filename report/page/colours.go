package page

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"example.com/gclab/report"
	"example.com/gclab/report/chart"
)

// Swatch is a colour, and the collector that has it in every report and dashboard.
type Swatch struct {
	// Collector is empty for a colour that is free for any.
	Collector string
	Colour    color.RGBA
}

// distinctSwatches is how many at the front of the palette colour-blind readers tell apart.
const distinctSwatches = 7

// Palette returns Okabe and Ito's colours, and then some of Paul Tol's. Lines in the latter are dashed too.
func Palette() []Swatch {
	rgb := func(hex uint32) color.RGBA { return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff} }
	return []Swatch{
		{"g1", rgb(0x0072b2)}, {"zgc", rgb(0xd55e00)}, {"cms", rgb(0x009e73)}, {"shenandoah", rgb(0xcc79a7)},
		{"zgc-gen", rgb(0xe69f00)}, {"parallel", rgb(0x56b4e9)}, {"serial", rgb(0x555555)},
		{"", rgb(0x332288)}, {"", rgb(0x999933)}, {"", rgb(0x882255)}, {"", rgb(0x44aa99)}, {"", rgb(0xaa4499)}, {"", rgb(0x999999)},
	}
}

// CSS returns a colour as a style sheet has it.
func CSS(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// pensOf returns a pen for each column. Columns of one collector, and of HotSpot's
// own of that name, have one colour and differ in their dashes.
func pensOf(g *report.Grid) []chart.Pen {
	var collectors []string
	for _, label := range g.Labels {
		collectors = append(collectors, strings.TrimPrefix(label[0], "hotspot-"))
	}
	palette, owners := Palette(), map[int]string{}
	for i, swatch := range palette {
		if slices.Contains(collectors, swatch.Collector) {
			owners[i] = swatch.Collector
		}
	}
	var pens []chart.Pen
	uses := map[int]int{}
	for _, collector := range collectors {
		i := slices.IndexFunc(palette, func(s Swatch) bool { return s.Collector == collector })
		if i < 0 {
			for i = 0; owners[i] != "" && owners[i] != collector; {
				i++
			}
		}
		owners[i] = collector
		i %= len(palette)
		pen := chart.Pen{Colour: palette[i].Colour, Pattern: uses[i]}
		if i >= distinctSwatches {
			pen.Pattern++
		}
		pens = append(pens, pen)
		uses[i]++
	}
	return pens
}
