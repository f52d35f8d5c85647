// Package chart draws the figures of reports, as SVG and as PDF.
//
// Invariants:
//   - A chart's size in bytes does not depend on how much data it was given,
//     but for [Lines], whose caller chooses the points.
//   - Any string is drawn as text.
package chart

import (
	"bytes"
	"image"
	"image/color"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Lengths are in points.
const (
	narrow     vg.Length = 390
	wide       vg.Length = 800
	plotHeight vg.Length = 230
	fontSize   vg.Length = 9
	lineHeight vg.Length = 14
	footerSize vg.Length = 7
	footerLine vg.Length = 10
	gap        vg.Length = 6
)

// Greys, from 0 for black.
const (
	inkGrey    = 0x22
	footerGrey = 0x66
	axisGrey   = 0x88
	gridGrey   = 0xe6
)

// Chart is a figure that is ready to be drawn.
type Chart struct {
	width, height vg.Length
	legend        []key
	// footer says what the chart is of, wherever it is taken.
	footer []string
	paint  func(draw.Canvas)
}

// Wide reports whether the chart is meant for the whole width of a page, and not for half.
func (c Chart) Wide() bool { return c.width == wide }

// WithFooter returns the chart with these lines of text under it.
func (c Chart) WithFooter(lines ...string) Chart {
	c.footer = lines
	return c
}

// SVG returns an svg element, which is also a whole file.
func (c Chart) SVG() string {
	canvas := vgsvg.New(c.size())
	c.render(canvas)
	var out strings.Builder
	_, _ = canvas.WriteTo(&out) // a builder takes everything
	_, element, _ := strings.Cut(out.String(), "-->\n")
	// Arial has the same widths. The library calls its PNGs JPEGs, and does not let them stretch.
	return strings.NewReplacer(
		`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`"data:image/jpg;`, `"data:image/png;`, `<image `, `<image preserveAspectRatio="none" `,
	).Replace(element)
}

// PDF returns a page of the chart's size, with its font embedded.
func (c Chart) PDF() ([]byte, error) {
	canvas := vgpdf.New(c.size())
	c.render(pdfCanvas{canvas})
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return out.Bytes(), err
}

// pdfCanvas makes up for the ways in which the PDF writer differs from the others.
type pdfCanvas struct{ *vgpdf.Canvas }

// DrawImage turns the picture over, since the writer draws it with its first row at the bottom.
func (c pdfCanvas) DrawImage(place vg.Rectangle, picture image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: place.Min.Y + place.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(place, picture)
}

// FillString gives the writer the one encoding that it knows.
func (c pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	s, _ = encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(s) // it replaces what it would refuse
	c.Canvas.FillString(face, at, s)
}

func (c Chart) size() (width, height vg.Length) {
	_, legendHeight := c.layOutLegend()
	return c.width, c.height + legendHeight + c.footerHeight()
}

func (c Chart) footerHeight() vg.Length { return footerLine * vg.Length(len(c.footer)) }

func (c Chart) render(canvas vg.CanvasSizer) {
	whole := draw.New(canvas)
	fill(whole, color.White, whole.Rectangle)
	places, legendHeight := c.layOutLegend()
	for i, k := range c.legend {
		k.draw(whole, vg.Point{X: places[i].X, Y: whole.Max.Y - places[i].Y - lineHeight/2})
	}
	style := lettering(text.XLeft)
	style.Color, style.Font.Size = grey(footerGrey), footerSize
	for i, line := range c.footer {
		at := vg.Point{X: gap, Y: c.footerHeight() - footerLine*(vg.Length(i)+0.5)}
		whole.FillText(style, at, shorten(line, (c.width-2*gap)*fontSize/footerSize))
	}
	c.paint(draw.Crop(whole, 1, -gap, 1+c.footerHeight(), -legendHeight))
}

// painter is a plotter made of a function, which is given the axes' transforms.
type painter func(c draw.Canvas, x, y func(float64) vg.Length)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	paint(c, x, y)
}

func grey(level uint8) color.Color { return color.Gray{Y: level} }

// tint mixes a colour with white. Transparency would not survive every PDF tool.
func tint(c color.Color, strength float64) color.RGBA {
	r, g, b, _ := c.RGBA()
	mix := func(v uint32) uint8 { return uint8(255 - strength*float64(255-v>>8)) }
	return color.RGBA{mix(r), mix(g), mix(b), 255}
}

func box(x0, y0, x1, y1 vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}
}

// fill paints boxes as one path.
func fill(c draw.Canvas, colour color.Color, boxes ...vg.Rectangle) {
	var path vg.Path
	for _, b := range boxes {
		path = append(path, b.Path()...)
	}
	if len(path) > 0 {
		c.SetColor(colour)
		c.Fill(path)
	}
}

func lettering(align text.XAlignment) text.Style {
	return text.Style{
		Color: grey(inkGrey), Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: fontSize},
		XAlign: align, YAlign: text.YCenter, Handler: plot.DefaultTextHandler,
	}
}

func widthOf(s string) vg.Length { return lettering(text.XLeft).Width(s) }

// shorten cuts a name to a width.
func shorten(s string, width vg.Length) string {
	if widthOf(s) <= width {
		return s
	}
	runes := []rune(s)
	runes = runes[:min(len(runes), int(width))] // no letter is under a point wide
	for len(runes) > 0 && widthOf(string(runes)+"…") > width {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}
