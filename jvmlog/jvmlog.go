// Package jvmlog reads HotSpot's unified logs, from JDK 11 to 25, as results.
//
// It streams: memory follows the number of events, not the size of the log.
//
//   - What a log does not hold is absent, never zero.
//   - The world is stopped once at a time. Pause lines that share a safepoint, or
//     enclose one another, make one pause.
//   - Only a pause line or a safepoint makes a pause. Concurrent phases do not overlap their own parts.
//   - A line that begins like a pause, stall or safepoint and cannot be read is counted in [Log.Unread].
package jvmlog

import (
	"errors"
	"fmt"

	"example.com/gclab/heap"
	"example.com/gclab/result"
)

// maxLine bounds the length of a line, a program's own output included.
const maxLine = 1 * heap.MiB

const flags = "-Xlog:gc*,safepoint:file=gc.log"

// The reasons for which a whole log is refused.
var (
	ErrNotALog  = errors.New("it holds no line of a HotSpot GC log: make one with " + flags)
	ErrNoPauses = errors.New("the log holds no pauses. Either nothing was collected, or they were not logged, as with plain -Xlog:gc under ZGC: use " + flags)
	ErrJDK8     = errors.New("the log is in the format of JDK 8 or earlier: use JDK 11 or later, with " + flags)
)

// Log is one run of one JVM.
type Log struct {
	// Result has "hotspot-" before the collector's name, and the file's name as its
	// workload. Seconds is 0 if the lines have no times. Stalls is nil except under
	// ZGC, and SafepointWaits unless every pause has its safepoint. An event whose
	// line gives no heap use has 0 both before and after.
	Result *result.Result
	// Files are in the order in which they were written.
	Files []string
	// Version is the JVM's, if the log gives it.
	Version string
	// Heap is every reading of the heap's use, also those of ZGC's cycles, which are not events.
	Heap []result.HeapUse
	// SafepointTimed counts the pauses that last their safepoint's total. The others
	// last what the collector logged, which leaves out the time to safepoint.
	SafepointTimed int64
	// OtherSafepoints stopped the program for something other than collection. They are not in Result.
	OtherSafepoints result.Events
	Unread          Unread
	// Gaps says what is known to be missing from the log.
	Gaps []string
}

// Annotated returns the result with all that a report must know of its log.
func (l *Log) Annotated() *result.Result {
	r := *l.Result
	r.Format = result.Format
	r.Log = &result.LogSource{Name: family(l.Files[0]), Version: l.Version, Notes: l.Notes(), Heap: l.Heap}
	return &r
}

// Unread counts the lines in an unknown form, and keeps the first few.
type Unread struct {
	Count    int
	Examples []string
}

func (u *Unread) add(at position, message string) {
	const mostExamples = 3
	if u.Count++; u.Count <= mostExamples {
		u.Examples = append(u.Examples, fmt.Sprintf("%v: %.200q", at, message))
	}
}

// Notes returns what a reader of the figures must be told, a sentence each.
func (l *Log) Notes() []string {
	var notes []string
	switch pauses := l.Result.Pauses.Count; l.SafepointTimed {
	case pauses:
		notes = append(notes, "Pauses are safepoint totals, so they include the time to safepoint, as gclab's do.")
	case 0:
		notes = append(notes, "Pauses are the collector's own times, without the time to safepoint that gclab's include: log with "+flags+" for that.")
	default:
		notes = append(notes, fmt.Sprintf("%d of %d pauses are safepoint totals; the others are the collector's own times, without the time to safepoint.", l.SafepointTimed, pauses))
	}
	if others := l.OtherSafepoints.Lengths(); others.Count > 0 {
		notes = append(notes, fmt.Sprintf("Safepoints that were not the collector's are left out: %d, of %v in all and %v at most.", others.Count, others.Total.Duration(), others.Max.Duration()))
	}
	if l.Unread.Count > 0 {
		notes = append(notes, fmt.Sprintf("Lines in an unknown form may be missing from the totals: %d.", l.Unread.Count))
	}
	for _, example := range l.Unread.Examples {
		notes = append(notes, "Not read: "+example)
	}
	return append(notes, l.Gaps...)
}

// position is a line of a file.
type position struct {
	file string
	line int
}

func (p position) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }
