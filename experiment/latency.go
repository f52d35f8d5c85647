package experiment

import (
	"time"

	"example.com/gclab/result"
	"example.com/gclab/sched"
)

// streamInterval is how often an observer is given new latencies.
const streamInterval result.Seconds = 0.2

// latencyLog gathers the latencies of an open loop.
type latencyLog struct {
	lanes      []*lane
	timed      *timedPart
	batch, all result.Histogram
	// offered is when the lanes were last offered their spares.
	offered result.Seconds
}

// lane is where one mutator records, with no lock and no shared write. To read
// it meanwhile, the log offers a spare histogram and later finds the full one.
// A lane has two histograms at most, so neither side ever blocks on a send.
type lane struct {
	current     result.Histogram
	spare, full chan result.Histogram
	// origin is time zero of the mutator's timetable.
	origin time.Time
	*delays
}

func newLane(goPauses *sched.GoPauses) *lane {
	return &lane{current: result.NewHistogram(), spare: make(chan result.Histogram, 1), full: make(chan result.Histogram, 1), delays: newDelays(goPauses)}
}

func newLatencyLog(mutators int, timed *timedPart) *latencyLog {
	log := &latencyLog{timed: timed, batch: result.NewHistogram(), all: result.NewHistogram()}
	goPauses := &sched.GoPauses{}
	for range mutators {
		l := newLane(goPauses)
		if timed.observer != nil {
			l.full <- result.NewHistogram()
		}
		log.lanes = append(log.lanes, l)
	}
	return log
}

func (l *lane) record(planned, latency time.Duration) {
	l.ended(planned, latency)
	_ = l.current.RecordValue(int64(latency)) // every duration from zero up fits
	if len(l.spare) > 0 {
		full := l.current
		l.current = <-l.spare
		l.full <- full
	}
}

// poll passes on what the lanes gave up for the last spares, and offers new ones.
func (log *latencyLog) poll(now result.Seconds) {
	if log.timed.observer != nil && now-log.offered >= streamInterval {
		log.takeFull()
		log.offered = now
	}
}

func (log *latencyLog) takeFull() {
	for _, l := range log.lanes {
		if len(l.full) > 0 {
			full := <-l.full
			log.batch.Merge(full.Histogram)
			full.Reset()
			l.spare <- full
		}
	}
	log.pass(log.offered)
}

// flush takes what is left, once the mutators and the polls have ended.
func (log *latencyLog) flush(end result.Seconds) {
	log.takeFull()
	for _, l := range log.lanes {
		log.batch.Merge(l.current.Histogram)
	}
	log.pass(end)
}

func (log *latencyLog) pass(until result.Seconds) {
	if log.batch.TotalCount() > 0 {
		log.all.Merge(log.batch.Histogram)
		log.timed.tell(func(o result.Observer) { o.Latencies(until, log.batch) })
		log.batch.Reset()
	}
}
