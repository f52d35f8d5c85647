package zgc

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/cycle"
	"example.com/gclab/mutator"
)

// startDrivers starts a goroutine for minor collections, which also decides on major ones, and one to run those.
func (z *generational) startDrivers(settings options) {
	z.director.start(&z.core, settings, "ZGC minor driver", z.minorIfDue)
	z.majorRules.triggers, z.majorRules.lastEnd = z.director.triggers, z.env.Now()
	z.majors = cycle.Start(z.env, cycle.Config{Name: "ZGC major driver", CollectIfDue: z.majorIfDue})
}

func (z *generational) minorIfDue(w *collector.Worker, request cycle.Request) (again bool) {
	u, now := z.pages.usage(), z.env.Now()
	// A stall that one minor has failed to end is for a major to deal with.
	u.stalled = u.stalled && u.firstStall != z.majorRules.escalated
	cause := z.director.triggers.minorCause(z.director.read(u, request.Cause, now))
	if z.majorRules.consider(u, now) {
		z.majors.Wake()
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
		z.majors.Ask(mutator.Collection{Cause: stallCause, LastResort: true})
	}
	return true
}

func (z *generational) majorIfDue(w *collector.Worker, request cycle.Request) (again bool) {
	start := z.env.Now()
	cause := z.majorRules.begin(request.Cause)
	if cause == "" {
		return false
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
	return false
}
