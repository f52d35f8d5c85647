package export

import (
	"io"
	"regexp"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// hdrInterval is the least length of an interval, but for a run's last.
const hdrInterval result.Seconds = 1

var unfitForATag = regexp.MustCompile(`[^\w.=-]`)

// NewHDRLog returns HdrHistogram's interval log, of nanoseconds, with the tags
// COLLECTOR.latency, COLLECTOR.pause and COLLECTOR.stall. An empty interval has no line.
func NewHDRLog(w io.Writer) Stream { return &hdrLog{writer: hdrhistogram.NewHistogramLogWriter(w)} }

type hdrLog struct {
	writer *hdrhistogram.HistogramLogWriter
	headed bool
}

func (l *hdrLog) Run(spec result.Spec, _ heap.Size) Run {
	tagged := func(suffix string) *interval {
		i := &interval{Histogram: result.NewHistogram()}
		i.SetTag(unfitForATag.ReplaceAllString(spec.Collector, "_") + "." + suffix)
		return i
	}
	return &hdrRun{hdrLog: l, spec: spec, latencies: tagged("latency"), pauses: tagged("pause"), stalls: tagged("stall")}
}

func (*hdrLog) Finish() {}

type hdrRun struct {
	*hdrLog
	spec                      result.Spec
	started                   time.Time
	elapsed                   result.Seconds
	latencies, pauses, stalls *interval
}

// interval is the samples since a time.
type interval struct {
	result.Histogram
	from result.Seconds
}

func (r *hdrRun) Begin(started time.Time) {
	if r.started = started; started.IsZero() {
		r.started = time.Unix(0, 0)
	}
	if !r.headed {
		r.headed = true
		base := r.started.Unix() * 1000 // the header holds whole seconds
		r.writer.SetBaseTime(base)
		_ = r.writer.OutputLogFormatVersion()
		_ = r.writer.OutputStartTime(base)
		_ = r.writer.OutputBaseTime(base)
		_ = r.writer.OutputLegend()
	}
	_ = r.writer.OutputComment(" " + describe(r.spec))
}

func (r *hdrRun) Event(e metrics.Event) {
	i := r.pauses
	switch e.Kind {
	case metrics.Concurrent:
		return
	case metrics.Stall:
		i = r.stalls
	case metrics.Pause:
	}
	_ = i.RecordValue(int64(e.Duration)) // every duration from zero up fits
	r.write(i, result.Elapsed(e.End()), hdrInterval)
}

func (r *hdrRun) Latencies(until result.Seconds, h result.Histogram) {
	r.latencies.Merge(h.Histogram)
	r.write(r.latencies, until, hdrInterval)
}

func (r *hdrRun) Sample(s result.Sample) {
	r.elapsed = s.At
	r.write(r.pauses, s.At, hdrInterval)
	r.write(r.stalls, s.At, hdrInterval)
}

func (r *hdrRun) End() {
	for _, i := range []*interval{r.latencies, r.pauses, r.stalls} {
		r.write(i, max(r.elapsed, i.from), 0)
	}
}

// write ends an interval if it has lasted long enough.
func (r *hdrRun) write(i *interval, until, least result.Seconds) {
	if until-i.from < least {
		return
	}
	if tag := i.Tag(); i.TotalCount() > 0 {
		i.SetStartTimeMs(r.started.Add(i.from.Duration()).UnixMilli())
		i.SetEndTimeMs(r.started.Add(until.Duration()).UnixMilli())
		_ = r.writer.OutputIntervalHistogram(i.Histogram.Histogram)
		i.Reset()
		i.SetTag(tag)
	}
	i.from = until
}
