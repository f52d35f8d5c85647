// Package cms is Concurrent Mark Sweep: a copied young generation over an old
// one that is marked and swept beside the program, and never compacted unless it fails.
//
// Marking works by incremental update. The card mark that young collections need
// anyway also tells the marker which objects have changed, and it scans those
// again: concurrently while it can, and then in the Remark pause.
//
// Beside the invariants of package generational:
//   - marked: from Remark until the sweep has ended, every reachable old object is marked.
package cms

import (
	"errors"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/generational"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

var (
	youngCollector = collector.ChoiceOption("cms.young",
		"Who copies the young generation: parnew (every worker) or serial", "parnew", "serial")
	initiatingPercent = collector.IntOption("cms.initiating-occupancy-percent", 92, 0, 100,
		"How full old is when a cycle starts at the latest")
	occupancyOnly = collector.BoolOption("cms.occupancy-only", false,
		"Start cycles at that occupancy alone, never earlier by prediction")
	precleanLimit = collector.DurationOption("cms.max-preclean", 5*time.Second, 0, time.Hour,
		"The longest that precleaning waits for eden to be half full")
)

// Design returns CMS.
func Design() collector.Design {
	options := generational.NewOptions("cms", 6, 0)
	return generational.Design(collector.Design{
		Name:              "cms",
		Summary:           "CMS: parallel young pauses over an old generation that is marked and swept concurrently",
		Options:           []collector.Setting{youngCollector, initiatingPercent, occupancyOnly, precleanLimit},
		Pauses:            []string{initialMarkPause, collector.PauseRemark},
		Phases:            []string{collector.Marking, precleanPhase, abortablePhase, sweepPhase, resetPhase},
		Causes:            []string{occupancyCause, bootstrapCause, rateCause, concurrentModeFailure},
		BreakpointsDuring: []string{collector.Marking, precleanPhase, sweepPhase},
		Interrupts:        []mutator.Scope{mutator.Young, mutator.Full},
		Variants: []map[string]string{{
			youngCollector.Name(): "serial", initiatingPercent.Name(): "0", "cms.max-tenuring-threshold": "0", precleanLimit.Name(): "2ms",
		}},
		New: func(env *collector.Env) collector.Collector { return newCMS(env, options) },
	}, options)
}

type cms struct {
	*generational.Heap
	old   tenured
	cycle cycleState
}

func newCMS(env *collector.Env, options generational.Options) *cms {
	c := &cms{}
	config := generational.Config{Options: options, YoungWorkers: env.ParallelWorkers(), FullWorkers: 1}
	if youngCollector.In(env.Config()) == "serial" {
		config.YoungWorkers = 1
	}
	config.NewOld = func(h *generational.Heap, memory heap.Span) generational.Old {
		c.Heap = h
		c.old.init(c, memory)
		return &c.old
	}
	generational.New(env, config)
	c.initCycle()
	return c
}

// Collect implements mutator.Backend.
func (c *cms) Collect(m *mutator.Mutator, collection mutator.Collection) {
	if collection.Scope != mutator.Cycle {
		c.Heap.Collect(m, collection)
		return
	}
	// A cycle takes every young object for a root, so the dead ones should go first.
	collection.Scope = mutator.Young
	c.Heap.Collect(m, collection)
	c.Env.Await(m, c.cycle.driver.Ask(collection))
}

// CheckObject implements collector.Inspector.
func (c *cms) CheckObject(object heap.Address) (heap.Span, error) {
	extent, err := c.Heap.CheckObject(object)
	if err == nil && c.old.stage == sweeping && c.old.lists.Contains(object) && !c.Marks.Bitmap.IsSet(object) {
		err = errors.New("marked: marking has ended without this object")
	}
	return extent, err
}
