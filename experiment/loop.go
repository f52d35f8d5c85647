package experiment

import (
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/result"
	"example.com/gclab/workload"
)

// overtime is how long past its duration an open loop may take to catch up,
// so that a pause near the end shows as latency and not as fewer operations.
const overtime = time.Second

// timeLimitOf returns when the loops are told to stop, or 0 for never.
func timeLimitOf(s result.Settings) time.Duration {
	if s.Duration > 0 && s.Rate > 0 {
		return s.Duration.Duration() + overtime
	}
	return s.Duration.Duration()
}

// tally is what one mutator has done.
type tally struct {
	// operations is a little behind while the loop runs.
	operations atomic.Uint64
	checksum   uint64
}

// publish shows the watcher a count, and returns the count at which to do so
// again: seldom enough to cost nothing, yet within 0.1% of the truth.
func (t *tally) publish(done uint64) (next uint64) {
	t.operations.Store(done)
	return done + 1 + min(done/1024, 1024)
}

func (t *tally) settle(done, checksum uint64) {
	t.operations.Store(done)
	t.checksum = checksum
}

// loop is how a mutator gets through its operations.
type loop interface {
	// warmUp does the first operations, and returns their checksum.
	warmUp(part workload.Part, ops uint64) uint64
	// drive does up to quota operations, numbered from first.
	drive(part workload.Part, first, quota uint64, expired *atomic.Bool, t *tally)
}

// closedLoop does each operation as soon as the last has ended. All that it
// adds to one is the load of a flag that is written once, and a comparison.
type closedLoop struct{}

func (l closedLoop) warmUp(part workload.Part, ops uint64) uint64 {
	var t tally
	l.drive(part, 0, ops, new(atomic.Bool), &t)
	return t.checksum
}

func (closedLoop) drive(part workload.Part, first, quota uint64, expired *atomic.Bool, t *tally) {
	var done, checksum, due uint64
	// Deferred, since an interrupt unwinds the loop.
	defer func() { t.settle(done, checksum) }()
	for ; done < quota && !expired.Load(); done++ {
		if done == due {
			due = t.publish(done)
		}
		checksum += part.Op(first + done)
	}
}
