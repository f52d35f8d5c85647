package experiment

import (
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/mutator"
	"example.com/gclab/sched"
	"example.com/gclab/workload"
)

const (
	// wakeMargin is how long before an operation's planned start a mutator stops
	// sleeping in Go's timers, which overshoot by a millisecond or two.
	wakeMargin = 5 * time.Millisecond
	// pacedWarmUp is how much of a warm-up keeps to the rate, so that the collector
	// has settled to it. Anything before that goes at full speed.
	pacedWarmUp = time.Second
)

// timetable plans one mutator's operations. The mutators take turns, so that
// together their operations are evenly spaced.
type timetable struct {
	rate            float64
	mutators, index int
}

func (t timetable) start(op uint64) time.Duration {
	turn := int64(op)*int64(t.mutators) + int64(t.index) + 1
	return time.Duration(float64(turn) * float64(time.Second) / t.rate)
}

// within returns how many of the mutator's operations are planned in this time.
func (t timetable) within(length time.Duration) uint64 {
	return (operationsIn(length, t.rate) + uint64(t.mutators-1-t.index)) / uint64(t.mutators)
}

func operationsIn(length time.Duration, rate float64) uint64 {
	return uint64(length.Seconds() * rate * (1 + 4e-15)) // a little over, so that rounding loses no last one
}

// openLoop does operations by a timetable. It times each from its planned
// start, so a pause counts against every operation that it held up.
type openLoop struct {
	m *mutator.Mutator
	timetable
	*lane
	closed <-chan struct{}
	seat   *sched.Seat
	alarm  *time.Timer
}

func (l *openLoop) warmUp(part workload.Part, ops uint64) uint64 {
	var paced tally
	hurried := ops - min(ops, l.within(pacedWarmUp))
	checksum := closedLoop{}.warmUp(part, hurried)
	if hurried < ops {
		unrecorded := *l
		unrecorded.lane = newLane(l.goPauses)
		unrecorded.drive(part, hurried, ops-hurried, new(atomic.Bool), &paced)
	}
	return checksum + paced.checksum
}

func (l *openLoop) drive(part workload.Part, first, quota uint64, expired *atomic.Bool, t *tally) {
	var done, checksum, due uint64
	defer func() { t.settle(done, checksum) }()
	l.begin(l.m)
	// The origin is this mutator's own: waking from the gate is not latency.
	l.origin = time.Now()
	for now := time.Duration(0); done < quota && !expired.Load(); done++ {
		if done == due {
			due = t.publish(done)
		}
		planned, began := l.start(done), now
		if now < planned {
			began = l.wait(now, planned)
		}
		checksum += part.Op(first + done)
		now = time.Since(l.origin)
		l.passed(began, now, planned, true)
		l.record(planned, now-planned)
	}
}

// wait returns the time at which it ended. Where the cores do not suffice, it leaves its own to others.
func (l *openLoop) wait(now, until time.Duration) time.Duration {
	l.caughtUp()
	for now < until {
		left := until - now
		switch nap := l.seat.Nap(left); {
		case left > wakeMargin:
			l.alarm.Reset(left - wakeMargin)
			l.m.Block(func() {
				select {
				case <-l.alarm.C:
				case <-l.closed:
				}
			})
		case nap > 0:
			l.m.Block(func() { sched.Sleep(nap) })
		default:
			l.m.Poll()
			l.seat.Spin(now)
		}
		before := now
		now = time.Since(l.origin)
		l.passed(before, now, until, false)
	}
	return now
}
