package deploy

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A picture is compared in a grid of this many cells each way, which is coarser than the difference between two fonts.
const cells = 12

// shades returns the mean of each colour in each cell, from 0 to 1.
func shades(picture image.Image) (grid [cells * cells * 3]float64) {
	size := picture.Bounds().Size()
	for y := range size.Y {
		for x := range size.X {
			r, g, b, _ := picture.At(x, y).RGBA()
			for i, level := range []uint32{r, g, b} {
				grid[(y*cells/size.Y*cells+x*cells/size.X)*3+i] += float64(level) / 0xffff * cells * cells / float64(size.X*size.Y)
			}
		}
	}
	return grid
}

func TestEachPDFLooksLikeItsSVG(t *testing.T) {
	t.Parallel()
	fromPDF, fromSVG, folder := need(t, "pdftoppm", "poppler-utils"), need(t, "rsvg-convert", "librsvg2-bin"), t.TempDir()
	output := func(program string, args ...string) []byte {
		return must(exec.CommandContext(t.Context(), program, args...).Output())(t)
	}
	output("bench", "compare", "--workload", "ring", "--size", "4000", "--heap", "32m", "--duration", "300ms", "--repeat", "1", "--charts", folder)
	charts := must(filepath.Glob(filepath.Join(folder, "*.svg")))(t)
	for _, svg := range charts {
		want := shades(must(png.Decode(bytes.NewReader(output(fromSVG, "-w", "1200", "-h", "600", "-b", "white", svg))))(t))
		pdf := strings.TrimSuffix(svg, "svg") + "pdf"
		for i, got := range shades(must(png.Decode(bytes.NewReader(output(fromPDF, "-png", "-scale-to-x", "1200", "-scale-to-y", "600", pdf))))(t)) {
			if math.Abs(got-want[i]) > 0.1 {
				t.Errorf("%s has %.2f where its SVG has %.2f, in row %d and column %d", filepath.Base(pdf), got, want[i], i/3/cells, i/3%cells)
				break
			}
		}
	}
	if !strings.Contains(strings.Join(charts, " "), "heap-map-g1") {
		t.Errorf("there is no heap map among %v", charts)
	}
}
