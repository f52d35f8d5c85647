package terminal

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/gclab/metrics"
	"example.com/gclab/report"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// barWidth is the length of each histogram's longest bar.
const barWidth = 14

// distribution counts events by the bucket that their length falls in.
type distribution struct {
	name   string
	counts map[int]int
}

// bound returns the upper end of a bucket. The ends go 1, 2, 5, 10 from a microsecond.
func bound(bucket int) time.Duration {
	return time.Duration([]float64{1, 2, 5}[bucket%3]*math.Pow10(bucket/3)) * time.Microsecond
}

// newDistribution takes lengths in rising order.
func newDistribution(name string, lengths []time.Duration) distribution {
	d := distribution{name, map[int]int{}}
	for bucket := 0; len(lengths) > 0; bucket++ {
		if n, _ := slices.BinarySearch(lengths, bound(bucket)+1); n > 0 {
			d.counts[bucket], lengths = n, lengths[n:]
		}
	}
	return d
}

// bar returns at least one block for a bucket that holds anything: the rare pause is the one that matters.
func (d distribution) bar(bucket int) string {
	n := d.counts[bucket]
	if n == 0 {
		return ""
	}
	most := slices.Max(slices.Collect(maps.Values(d.counts)))
	return strings.Repeat("█", (n*barWidth+most-1)/most) + " " + words.Count(n)
}

// histograms draws the first section's pauses and stalls side by side on one log axis.
func histograms(g *report.Grid) string {
	s := g.Sections[0]
	var distributions []distribution
	var buckets []int
	for _, column := range s.Columns() {
		for _, kind := range []metrics.Kind{metrics.Pause, metrics.Stall} {
			if lengths := s.Pools[column].Lengths(kind); len(lengths) > 0 {
				d := newDistribution(g.Names[column]+" "+string(kind)+"s", lengths)
				distributions = append(distributions, d)
				buckets = slices.AppendSeq(buckets, maps.Keys(d.counts))
			}
		}
	}
	if len(buckets) == 0 {
		return ""
	}
	var names []string
	for _, d := range distributions {
		names = append(names, wrapAt(headingWidth(len("100 ms")+columnGap, len(distributions)), d.name))
	}
	t := newTable(cells("Up to", names...), 1)
	for bucket := slices.Min(buckets); bucket <= slices.Max(buckets); bucket++ {
		line := cells(words.Timespan(result.SecondsOf(bound(bucket))))
		for _, d := range distributions {
			line = append(line, d.bar(bucket))
		}
		t.AppendRow(line)
	}
	return s.Title() + ": how many of each length, on a log axis\n" + t.Render()
}
