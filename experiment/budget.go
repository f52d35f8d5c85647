package experiment

import (
	"time"

	"example.com/gclab/result"
	"example.com/gclab/stats"
)

// What a comparison with no set number of repeats aims for.
const (
	// Precision is the half-width of a throughput ratio's interval, as a share of the ratio.
	Precision  = 0.05
	TimeBudget = 45 * time.Second
)

const (
	// leastClosedRounds gives an interval, and one open round a latency, however long they take.
	leastClosedRounds = 2
	mostOpenRounds    = 3
	// wrapUp is kept for the idle control, the report, and a round that is slower than any before.
	wrapUp = 3500 * time.Millisecond
)

// budget decides how many rounds fit in [TimeBudget].
type budget struct {
	began, lastRound time.Time
	// longestRound is of the loop under way.
	longestRound time.Duration
}

func newBudget() *budget { return &budget{began: time.Now()} }

// leftAfterNext is called between rounds, and returns the time that one more would leave.
func (b *budget) leftAfterNext(done int) time.Duration {
	now := time.Now()
	if b.longestRound = max(b.longestRound, now.Sub(b.lastRound)); done == 0 {
		b.longestRound = 0
	}
	b.lastRound = now
	return TimeBudget - wrapUp - now.Sub(b.began) - b.longestRound
}

func (b *budget) wantsOpenRound(done int, _ []result.Spec) bool {
	return (b.leftAfterNext(done) >= 0 || done == 0) && done < mostOpenRounds
}

func (b *budget) wantsClosedRound(done int, specs []result.Spec, runs []*result.Result) bool {
	left := b.leftAfterNext(done)
	if done < leastClosedRounds {
		return true
	}
	// An open round sets up as a closed one does, and then takes its planned time.
	openRound, throughputs := b.longestRound, make([][]float64, len(specs))
	for i, spec := range atRate(specs, sustainableRate(runs)) {
		var timed result.Seconds
		for _, r := range runs {
			if sameRun(r.Spec, specs[i]) {
				throughputs[i], timed = append(throughputs[i], r.Throughput), timed+r.Seconds
			}
		}
		paced := min(pacedWarmUp, result.Seconds(float64(spec.WarmUp)*float64(spec.Mutators)/spec.Rate).Duration())
		openRound += paced + (spec.Planned() - timed/result.Seconds(done)).Duration()
	}
	reserved := max(openRound, min(mostOpenRounds*openRound, TimeBudget/2))
	return left >= reserved && done < MaxRepeat && !stats.Settled(throughputs, Precision)
}
