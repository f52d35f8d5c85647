package zgc

import (
	"cmp"
	"sync"
	"time"

	"example.com/gclab/collector/kit/predict"
	"example.com/gclab/heap"
)

// majorRules decides when the old generation is collected too.
type majorRules struct {
	triggers triggers
	// escalated is the last stall that a minor collection failed to end. Only the minor driver uses it.
	escalated *stall

	mu sync.Mutex
	// due is the cause of a major collection that has been decided on, until it has ended.
	due       string
	cycleTime predict.Sequence
	lastEnd   time.Time
	// oldAfterLast and usedAfterLast are what the last major collection left.
	oldAfterLast, usedAfterLast heap.Size
	// extraTime is what minors have since spent because old has grown.
	extraTime time.Duration
}

// consider reports whether it has just decided on a major collection.
func (m *majorRules) consider(u usage, now time.Time) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.due != "" || m.triggers.interval == 0 {
		return false
	}
	m.due = m.cause(u, now.Sub(m.lastEnd))
	return m.due != ""
}

// cause names the first rule that wants a major collection, or is empty.
func (m *majorRules) cause(u usage, sinceLast time.Duration) string {
	t := m.triggers
	r := readings{used: u.used, usedAfterLastCycle: m.usedAfterLast, sinceLastCycle: sinceLast, cycleTime: m.cycleTime}
	grown := u.old.Minus(m.oldAfterLast)
	switch {
	case t.warmingUp(r):
		return warmUpCause
	case t.timer > 0 && sinceLast >= t.timer:
		return timerCause
	case grown > t.capacity.Minus(m.oldAfterLast)/2, grown > 0 && float64(m.extraTime) > m.cycleTime.Mean():
		// Old has taken half of what young had, or a major would have paid for itself by now.
		return rateCause
	case t.proactive && t.isCheap(r):
		return proactiveCause
	default:
		return ""
	}
}

// afterMinor charges old's growth with its share of a minor collection: with
// that memory free, minors would be rarer in proportion.
func (m *majorRules) afterMinor(elapsed time.Duration, u usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	share := float64(u.old.Minus(m.oldAfterLast)) / float64(m.triggers.capacity.Minus(m.oldAfterLast)+1)
	m.extraTime += time.Duration(float64(elapsed) * share)
}

// begin returns the cause of the major collection to run now, if any.
func (m *majorRules) begin(requested string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.due = cmp.Or(requested, m.due)
	return m.due
}

func (m *majorRules) ended(start, end time.Time, u usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.due, m.lastEnd, m.oldAfterLast, m.usedAfterLast, m.extraTime = "", end, u.old, u.used, 0
	m.cycleTime.Add(float64(end.Sub(start)))
}
