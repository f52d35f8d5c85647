package g1

import (
	"testing"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
)

const testRegions = 1000

// steadyPolicy has seen many pauses in which a tenth of eden survived, at 1 ns a byte.
func steadyPolicy(goal string) *policy {
	p := newPolicy(collector.Config{Options: map[string]string{"g1.pause-goal": goal}}, heap.MiB, testRegions)
	for range 20 {
		p.record(pauseAfter(&p, normal, 0))
	}
	return &p
}

// pauseAfter makes up a pause that comes after a second of running.
func pauseAfter(p *policy, kind pauseKind, promoted heap.Size) *pauseReport {
	const survived = 10 * heap.MiB
	r := &pauseReport{kind: kind, start: p.lastPause.Add(time.Second), eden: 10 * survived}
	r.copied.FromEden, r.copied.Ages[1], r.copied.Promoted = survived, survived, promoted
	r.copyTime = time.Duration(survived + promoted)
	r.end = r.start.Add(r.copyTime)
	return r
}

func TestEdenIsSizedToTheGoalAndTheFreeRegions(t *testing.T) {
	for _, c := range []struct {
		name, goal string
		free       int
		mixedCost  time.Duration
		want       int
	}{
		{"the goal decides", "21ms", testRegions, 0, 200},
		{"old regions take their share", "21ms", testRegions, 10500 * time.Microsecond, 100},
		{"never below 5%", "1ms", testRegions, 0, 50},
		{"never above 60%", "1s", testRegions, 0, 600},
		{"the reserve is spared", "1s", 300, 0, 200},
		{"survivors must fit", "1s", 700, 0, 573},
	} {
		p := steadyPolicy(c.goal)
		if p.sizeEden(c.free, 0, 0, c.mixedCost); p.edenTarget != c.want {
			t.Errorf("%s: eden is %d regions, want %d", c.name, p.edenTarget, c.want)
		}
	}
}

func TestMarkingThresholdAdaptsAfterThreeCycles(t *testing.T) {
	threshold := func(cycles int, promoted heap.Size) heap.Size {
		p := steadyPolicy("21ms")
		p.sizeEden(testRegions, 0, 0, 0)
		for range cycles {
			for _, kind := range []pauseKind{concurrentStart, normal, prepareMixed, mixed} {
				p.record(pauseAfter(p, kind, promoted))
			}
		}
		return p.markingThreshold() / heap.MiB
	}
	if got := threshold(2, 10*heap.MiB); got != 450 {
		t.Errorf("after two cycles the threshold is %d MiB, want the initial 450", got)
	}
	// 85% of the heap, less 200 MiB of young, less three seconds of promotion.
	for promoted, want := range map[heap.Size]heap.Size{10 * heap.MiB: 620, 100 * heap.MiB: 350, 300 * heap.MiB: 0} {
		if got := threshold(30, promoted); got+1 < want || got > want {
			t.Errorf("promoting %v a second, the threshold is %d MiB, want %d", promoted, got, want)
		}
	}
}

func TestTenuringThresholdFallsWhenSurvivorsOverflow(t *testing.T) {
	for maxSurvivors, want := range map[int]int{19: 1, 21: heap.MaxAge} {
		p := steadyPolicy("200ms")
		p.maxSurvivors = maxSurvivors
		if p.record(pauseAfter(p, normal, 0)); p.tenuringThreshold != want {
			t.Errorf("with 10 MiB in %d survivor regions the threshold is %d, want %d", maxSurvivors, p.tenuringThreshold, want)
		}
	}
}
