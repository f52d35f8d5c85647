package zgc

import (
	"example.com/gclab/collector"
	"example.com/gclab/mutator"
)

// startDrivers starts a goroutine for minor collections, which also decides on major ones, and one to run those.
func (z *generational) startDrivers(settings options) {
	z.majors.Wake = collector.NewSignal()
	z.director.start(&z.core, settings, "ZGC minor driver", z.minorIfDue)
	z.majorRules.triggers, z.majorRules.lastEnd = z.director.triggers, z.env.Now()
	z.env.Go("ZGC major driver", func(w *collector.Worker) {
		for {
			w.Await(z.majors.Wake)
			z.majorIfDue(w)
		}
	})
}

func (z *generational) minorIfDue(w *collector.Worker) bool {
	request, u, now := z.requests.Take(), z.pages.usage(), z.env.Now()
	defer request.Finish()
	// A stall that one minor has failed to end is for a major to deal with.
	u.stalled = u.stalled && u.firstStall != z.majorRules.escalated
	cause := z.director.triggers.minorCause(z.director.read(u, request.Cause, now))
	if z.majorRules.consider(u, now) {
		z.majors.Wake.Raise()
	}
	if cause == "" {
		return false
	}
	w.Await(z.turn)
	start := z.env.Now()
	if after := z.pages.usage(); request.Cause == "" && after.used < u.used {
		z.turn.Raise()
		return true // a major collection has had the turn, so the decision is out of date
	}
	w.BeginCycle(cause)
	z.youngCycle(w, youngKind{})
	z.turn.Raise()
	after := z.pages.usage()
	z.director.ended(start, z.env.Now(), u, after)
	z.majorRules.afterMinor(z.env.Now().Sub(start), after)
	if u.stalled && after.firstStall == u.firstStall {
		z.majorRules.escalated = after.firstStall
		z.majors.Add(mutator.Collection{Cause: stallCause, LastResort: true})
	}
	return true
}

func (z *generational) majorIfDue(w *collector.Worker) {
	request, start := z.majors.Take(), z.env.Now()
	defer request.Finish()
	cause := z.majorRules.begin(request.Cause)
	if cause == "" {
		return
	}
	w.BeginMajorCycle(cause)
	before := z.pages.usage()
	if request.ClearSoft {
		z.pages.beginAttempt()
	}
	z.majorCycle(w, request.Cause != "", request.ClearSoft)
	if request.ClearSoft {
		z.pages.endAttempt(before)
	}
	z.majorRules.ended(start, z.env.Now(), z.pages.usage())
	z.cycles.Inc()
	z.pages.needsCycle.Raise()
}
