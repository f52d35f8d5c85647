// Package parallel is the throughput collector: Parallel Scavenge copies the
// young generation with every worker, and Parallel Old compacts with every worker.
//
// It is the shared generational heap, with a young generation that is sized
// towards a pause goal first, then a throughput goal, then the least memory.
// Its invariants are those of package generational.
package parallel

import (
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/generational"
	"example.com/gclab/heap"
)

var (
	oldCollector = collector.ChoiceOption("parallel.old",
		"Who compacts the heap: parallel (Parallel Old) or serial (Serial Old)", "parallel", "serial")
	adaptive = collector.BoolOption("parallel.adaptive", true,
		"Size eden and the survivor spaces by the goals, not by fixed ratios")
	pauseGoal = collector.DurationOption("parallel.pause-goal", 0, 0, time.Hour,
		"Eden shrinks while young pauses are longer than this; 0s is no goal")
	timeRatio = collector.IntOption("parallel.time-ratio", 99, 1, 1_000_000,
		"Eden grows while the program runs less than this many times as long as it is paused")
)

// Design returns Parallel.
func Design() collector.Design {
	options := generational.NewOptions("parallel", heap.MaxAge, 1)
	return generational.Design(collector.Design{
		Name:     "parallel",
		Summary:  "Parallel: every worker copies and compacts, with sizes that follow a throughput goal",
		Options:  []collector.Setting{oldCollector, adaptive, pauseGoal, timeRatio},
		Variants: []map[string]string{{oldCollector.Name(): "serial", pauseGoal.Name(): "50us"}},
		New: func(env *collector.Env) collector.Collector {
			user, workers := env.Config(), env.ParallelWorkers()
			config := generational.Config{Options: options, YoungWorkers: workers, FullWorkers: workers}
			if oldCollector.In(user) == "serial" {
				config.FullWorkers = 1
			}
			if adaptive.In(user) {
				config.Sizer = newSizer(pauseGoal.In(user), timeRatio.In(user), options.MaxTenuring(user), env.Now)
			}
			return generational.New(env, config)
		},
	}, options)
}
