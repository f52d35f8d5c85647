package experiment

import (
	"context"
	"fmt"
	"time"

	"example.com/gclab/result"
	"example.com/gclab/sched"
)

const (
	limitTick = 100 * time.Millisecond
	// suspension is a gap between two ticks that a busy machine does not explain.
	suspension = time.Second
	// mostAttempts ends the repeating of a run that is suspended every time.
	mostAttempts = 3
)

// Within returns a runner that stops a run at a time limit, set-up included, as [result.TimedOut]. Time in
// which the run was suspended does not count. Such a run is done again, since its figures would hold that time.
func (run Runner) Within(limit time.Duration) Runner {
	return func(ctx context.Context, spec result.Spec) (*result.Result, error) {
		for attempt := 1; ; attempt++ {
			limited, cancel := context.WithCancel(ctx)
			began, watched := time.Now(), make(chan timeWatch)
			go func() { watched <- watchTime(limited, began, limit, cancel) }()
			measured, err := run(limited, spec)
			cancel()
			switch watch := <-watched; {
			case ctx.Err() != nil:
			case watch.suspended && attempt < mostAttempts:
				continue
			case watch.suspended:
				return nil, fmt.Errorf("it was suspended in each of %d attempts, and its figures would hold that time", mostAttempts)
			case watch.expired && err != nil && KindOf(err) == result.OtherFailure:
				return nil, TimeOut(limit)
			}
			return measured, err
		}
	}
}

type timeWatch struct{ expired, suspended bool }

// watchTime counts ticks until ctx ends, and calls expire if they reach the limit first. Its gaps
// cover all the time from began until after ctx has ended, so no suspension falls outside them.
func watchTime(ctx context.Context, began time.Time, limit time.Duration, expire func()) (watch timeWatch) {
	tick := min(limitTick, limit)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for last, used, ended := began, time.Duration(0), false; !ended; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			ended = true
		}
		now := time.Now()
		if gap := now.Sub(last); gap > suspension || sched.ChildIsStopped() {
			watch.suspended = true
		} else if used += min(gap, 2*tick); used >= limit && ctx.Err() == nil {
			watch.expired = true
			expire()
		}
		last = now
	}
	return watch
}

// TimeOut returns the failure of a run that reached a limit.
func TimeOut(limit time.Duration) *result.Failure {
	return &result.Failure{Kind: result.TimedOut, Message: fmt.Sprintf("stopped at the time limit of %v", limit)}
}
