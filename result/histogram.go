package result

import (
	"math"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

// Latency is the time from each operation's planned start to its end.
type Latency struct {
	Summary
	// Histogram lets runs be pooled.
	Histogram PackedHistogram `json:"histogram"`
	// ByCause holds the operations that took over [ShortestDelay], to two significant digits.
	ByCause map[Cause]PackedHistogram `json:"by_cause,omitempty"`
}

// NewLatency keeps what a histogram holds.
func NewLatency(h Histogram) *Latency { return &Latency{Summary: h.Summary(), Histogram: h.Pack()} }

// PackedHistogram is a [Histogram] kept as its text, in a few KiB and not 432:
// a sweep holds one for each of thousands of runs.
type PackedHistogram struct{ text string }

// Unpack returns the histogram, which is empty for the zero value.
func (p PackedHistogram) Unpack() Histogram {
	if p.text == "" {
		return NewHistogram()
	}
	var h Histogram
	_ = h.UnmarshalText([]byte(p.text)) // the text was checked on its way in
	return h
}

// MarshalText implements [encoding.TextMarshaler].
func (p PackedHistogram) MarshalText() ([]byte, error) { return []byte(p.text), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *PackedHistogram) UnmarshalText(text []byte) error {
	if err := new(Histogram).UnmarshalText(text); err != nil {
		return err
	}
	p.text = string(text)
	return nil
}

// Histogram holds nanoseconds to three significant digits. As text it is in
// HdrHistogram's compressed form, which every port of that library reads.
type Histogram struct{ *hdrhistogram.Histogram }

// NewHistogram returns an empty histogram with room for any duration.
func NewHistogram() Histogram { return Histogram{hdrhistogram.New(1, math.MaxInt64, 3)} }

// Pack returns what has been recorded, in little memory.
func (h Histogram) Pack() PackedHistogram {
	text, _ := h.MarshalText() // it writes only to memory
	return PackedHistogram{string(text)}
}

// Summary describes what has been recorded.
func (h Histogram) Summary() Summary {
	count := h.TotalCount()
	total := Seconds(h.Mean() * float64(count) / float64(time.Second))
	return newSummary(count, total, h.Ranked)
}

// Ranked returns the sample of a rank, from 1 for the shortest.
func (h Histogram) Ranked(rank int64) time.Duration {
	return time.Duration(h.ValueAtPercentile(100 * float64(rank) / float64(h.TotalCount())))
}

// MarshalText implements [encoding.TextMarshaler].
func (h Histogram) MarshalText() ([]byte, error) { return h.EncodeV2() }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Histogram) UnmarshalText(text []byte) (err error) {
	h.Histogram, err = hdrhistogram.Decode(text)
	return err
}
