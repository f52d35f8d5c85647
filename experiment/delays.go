package experiment

import (
	"cmp"
	"slices"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"example.com/gclab/mutator"
	"example.com/gclab/result"
	"example.com/gclab/sched"
)

const (
	// slowestKept is how many episodes a result holds.
	slowestKept = 20
	// lookInterval keeps waits that are too short to explain from adding up to one that seems to.
	lookInterval = time.Millisecond
)

// blame is a time for each of [result.Causes].
type blame [causeCount]time.Duration

func (b *blame) total() (sum time.Duration) {
	for _, part := range b {
		sum += part
	}
	return sum
}

// limit shrinks the parts alike, until they add up to no more than most.
func (b *blame) limit(most time.Duration) {
	if total := b.total(); total > most {
		share := float64(max(0, most)) / float64(max(1, total))
		for i := range b {
			b[i] = time.Duration(float64(b[i]) * share)
		}
	}
}

// main returns the largest part of a latency. What nothing explains is the operation's own.
func (b *blame) main(latency time.Duration) causeIndex {
	main, largest := inOperation, latency-b.total()
	for i, part := range b {
		if part > largest {
			main, largest = causeIndex(i), part
		}
	}
	return main
}

// look is a mutator's clocks and totals at one moment of its loop.
type look struct {
	at, cpu time.Duration
	mutator.Waits
}

// explain shares out the gap from gapStart until the next look. In an operation, time on the core
// that no wait accounts for is left unexplained. Between operations, it can only be the system's.
func (l look) explain(next look, gapStart time.Duration, operating bool) (b blame) {
	b[inPause], b[inStall], b[inBarrier] = next.Paused-l.Paused, next.Stalled-l.Stalled, next.InBarrier-l.InBarrier
	b[offCore] = next.OffCore - l.OffCore
	gap := next.at - gapStart
	b.limit(gap)
	var own time.Duration
	// A goroutine that has changed threads has read two clocks, and was off its core in between.
	if used := next.cpu - l.cpu; operating && used <= next.at-l.at+result.ShortestDelay {
		own = max(0, used-(gapStart-l.at)-(next.Leading-l.Leading)) + next.Blocked - l.Blocked
	}
	b[offCore] += max(0, gap-b.total()-own)
	return b
}

// delays finds the causes of one mutator's latencies. It reads no clock but after a gap
// between the loop's own readings, and allocates nothing.
//
// An episode runs from when the loop falls behind its timetable until it has caught up. Each
// gap adds its causes to the backlog, and they fade together as that is worked off. So an operation
// that only queued behind others is put down to whatever made the queue.
type delays struct {
	m        *mutator.Mutator
	goPauses *sched.GoPauses

	last     look
	goPaused time.Duration
	backlog  blame
	// episode has no operations while the loop is on time.
	episode episode
	slowest []episode
	byCause [causeCount]result.Histogram
}

// episode has the planned start, latency and cause of its slowest operation.
type episode struct {
	planned, latency time.Duration
	cause            causeIndex
	operations       int64
}

func newDelays(goPauses *sched.GoPauses) *delays {
	d := &delays{goPauses: goPauses, slowest: make([]episode, 0, slowestKept+1)}
	for i := range d.byCause {
		d.byCause[i] = newCoarseHistogram()
	}
	return d
}

// newCoarseHistogram is good to 1% above a few microseconds, in a tenth of the memory.
func newCoarseHistogram() result.Histogram {
	return result.Histogram{Histogram: hdrhistogram.New(64, int64(2*maxDuration), 2)}
}

// begin is for the mutator itself, at time zero of its loop.
func (d *delays) begin(m *mutator.Mutator) {
	d.m, d.goPaused = m, d.goPauses.Total()
	d.forget(0)
}

// forget makes nothing before now count towards a later gap.
func (d *delays) forget(now time.Duration) { d.last = look{now, sched.ThreadCPU(), d.m.Waits()} }

// passed is told of each stretch between two readings of the clock, and when the operation that it led up to was planned.
func (d *delays) passed(from, to, planned time.Duration, operating bool) {
	if to-from > result.ShortestDelay || to-d.last.at > lookInterval {
		d.examine(from, to, planned, operating)
	}
}

func (d *delays) examine(from, to, planned time.Duration, operating bool) {
	before := d.last
	if d.forget(to); to-from <= result.ShortestDelay {
		return
	}
	if !operating {
		from = min(max(from, planned), to) // until then, it was meant to wait
	}
	gap := before.explain(d.last, from, operating)
	if gap[offCore] > result.ShortestDelay {
		total := d.goPauses.Total()
		gap[inGoCollector], d.goPaused = min(gap[offCore], total-d.goPaused), total
		gap[offCore] -= gap[inGoCollector]
	}
	gap.limit(to - planned)
	d.backlog.limit(from - planned)
	for i, part := range gap {
		d.backlog[i] += part
	}
}

// ended is told of each operation.
func (d *delays) ended(planned, latency time.Duration) {
	if latency > result.ShortestDelay {
		d.addDelayed(planned, latency)
	} else if d.episode.operations > 0 {
		d.caughtUp()
	}
}

func (d *delays) addDelayed(planned, latency time.Duration) {
	cause, e := d.backlog.main(latency), &d.episode
	_ = d.byCause[cause].RecordValue(int64(min(latency, maxDuration))) // it has room for that
	if e.operations++; latency > e.latency {
		e.planned, e.latency, e.cause = planned, latency, cause
	}
}

// caughtUp ends the episode, if there is one.
func (d *delays) caughtUp() {
	if d.episode.operations == 0 {
		return
	}
	place, _ := slices.BinarySearchFunc(d.slowest, d.episode, func(a, b episode) int { return cmp.Compare(b.latency, a.latency) })
	d.slowest = slices.Insert(d.slowest, place, d.episode)
	d.slowest = d.slowest[:min(len(d.slowest), slowestKept)]
	d.episode, d.backlog = episode{}, blame{}
}
