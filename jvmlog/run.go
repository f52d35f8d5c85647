package jvmlog

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// noID is the collection of an event that is part of none. HotSpot counts from 0, and results from 1.
const noID = -1

// A run gathers the lines of one JVM. Until it ends, times count from its first line.
type run struct {
	Log
	span
	collector string
	// found is the events, and others the safepoints that were not the collector's.
	found, others records
	// announced says that the log has the JVM's start, and active that it has gone past it.
	announced, active bool
	// holdsStalls says that ZGC's plain gc tag was on, under which it logs them.
	holdsStalls bool
	// firstID and lastID are the lowest and highest numbers of collections.
	firstID, lastID int

	// headings holds each title once, so that it is parsed once.
	headings map[string]heading
	// causes are those of ZGC's cycles in progress.
	causes  map[int]string
	pending []phase
	// begun is the collections of the last two pauses whose starts were logged.
	begun [2]int
	// operation is the safepoint in progress, in JDK 11.
	operation string
	// The latest collections to log each of these.
	exhausted, anyConcurrent, markFromRoots int
}

func newRun() *run {
	return &run{
		Log:      Log{Result: &result.Result{Format: result.Format}},
		headings: map[string]heading{}, causes: map[int]string{}, begun: [2]int{noID, noID},
		firstID: noID, lastID: noID, exhausted: noID, anyConcurrent: noID, markFromRoots: noID,
	}
}

// take reports whether it could read the line.
func (r *run) take(l line) (ok bool) {
	r.tick(l.decorators)
	r.active = r.active || l.topic != aboutJVM
	var s safepoint
	switch l.topic {
	case aboutCollection:
		return r.collection(l.id, l.message)
	case aboutStall:
		return r.stall(l.message)
	case aboutJVM:
		r.fact(l.message)
		return true
	case aboutOperation:
		_, r.operation = cutLastWord(l.message)
		return true
	case aboutSafepoint:
		s, ok = parseSafepoint(l.message)
	case aboutStoppedTime:
		s, ok = parseStoppedTime(r.operation, l.message)
		r.operation = ""
	default:
		return l.topic != strayPause
	}
	if ok {
		r.safepoint(s)
	} else {
		r.settle(len(r.pending)) // so that the next safepoint does not claim them
	}
	return ok
}

func (r *run) collection(id int, message string) bool {
	if r.lastID = max(r.lastID, id); r.firstID == noID || id < r.firstID {
		r.firstID = id
	}
	subject := message
	if len(message) > 3 && message[1:3] == ": " {
		subject = message[3:] // after ZGC's generation
	}
	switch first, rest, _ := strings.Cut(subject, " "); {
	case first == "Pause":
		return r.pauseLine(id, parseFigures(message))
	case first == "Concurrent":
		r.concurrent(id, parseFigures(message))
	case strings.HasPrefix(rest, "Collection (") && (first == "Garbage" || first == "Major" || first == "Minor"):
		r.cycle(id, parseFigures(message))
	case message == "To-space exhausted":
		r.exhausted = id
	case strings.Contains(message, "Pause "):
		return !parseFigures(message).isTimed
	}
	return true
}

var (
	// A line that only announces a pause has no figures.
	bareTitle = regexp.MustCompile(`^[A-Za-z :]+( \([A-Za-z0-9 .:_/-]+(\(\))?\))*$`)
	// ZGC logs each thread's part of a phase below the info level, which a log need not show.
	threadsPart = regexp.MustCompile(`\((VM Thread|[XZ]Driver\w*|[XZ]?(Runtime)?Worker\w*#\d+)\)$`)
)

func (r *run) pauseLine(id int, f figures) bool {
	if !f.isTimed {
		r.begun = [2]int{r.begun[1], id}
		_, known := r.headings[f.title]
		return !f.hasUse && (known || bareTitle.MatchString(f.title) || threadsPart.MatchString(f.title))
	}
	if p := r.phase(id, f); p.name != "" {
		p.evacuationFailed = p.evacuationFailed || r.exhausted == id
		r.pause(p)
	}
	return true
}

func (r *run) concurrent(id int, f figures) {
	if !f.isTimed {
		return
	}
	p := r.phase(id, f)
	// G1 logs its whole cycle, and its whole marking, after their parts.
	whole := strings.HasSuffix(p.name, " Cycle") && r.anyConcurrent == id || p.name == "Concurrent Mark" && r.markFromRoots == id
	if p.name == "" || whole {
		return
	}
	if r.anyConcurrent = id; p.name == "Concurrent Mark From Roots" {
		r.markFromRoots = id
	}
	r.found.add(metrics.Concurrent, p)
}

// cycle takes the lines that begin and end one of ZGC's cycles.
func (r *run) cycle(id int, f figures) {
	r.collector = identify(r.collector, f.title)
	if f.hasUse {
		r.holdsStalls = true
		r.noteUse(f)
		delete(r.causes, id)
	} else {
		_, r.causes[id] = cutCause(r.heading(f.title).name)
	}
}

func (r *run) stall(message string) bool {
	f := parseFigures(message)
	name, thread, _ := strings.Cut(f.title, " (")
	if f.isTimed {
		r.found.add(metrics.Stall, phase{heading: r.heading(name), figures: f, id: noID, end: r.now, thread: strings.TrimSuffix(thread, ")")})
		r.holdsStalls, r.collector = true, cmp.Or(r.collector, zgc)
	}
	return f.isTimed || strings.HasSuffix(message, ")") // the debug level also logs a stall's start
}

// fact takes a line that matched jvmFact.
func (r *run) fact(message string) {
	switch words := strings.Fields(message); {
	case words[0] == "Using":
		r.announced, r.collector = true, announced[strings.TrimPrefix(message, "Using ")]
		r.holdsStalls = r.collector == zgc
	case words[0] == "Version:":
		r.Version = words[1]
	case words[0] == "CPUs:":
		r.Result.Machine.Cores, _ = strconv.Atoi(words[3])
	case message == "Compressed Oops: Disabled":
		r.Result.ReferenceBytes = result.WideReference
	case words[0] == "Compressed":
		r.Result.ReferenceBytes = result.CompressedReference
	case words[1] == "address:":
		r.Result.Heap, _ = parseSize(words[4] + "M")
		if strings.Contains(message, "Compressed Oops mode") { // all that JDK 11 says of them
			r.Result.ReferenceBytes = result.CompressedReference
		}
	default:
		r.Result.Heap, _ = parseSize(words[len(words)-1])
	}
}

// phase has no name if the line is only one thread's part of a phase.
func (r *run) phase(id int, f figures) phase {
	p := phase{heading: r.heading(f.title), figures: f, id: id, end: r.now}
	p.cause = cmp.Or(p.cause, r.causes[id])
	if f.hasUse {
		r.noteUse(f)
	}
	return p
}

func (r *run) heading(title string) heading {
	h, known := r.headings[title]
	if !known && !threadsPart.MatchString(title) {
		h = parseHeading(title)
		r.headings[title], r.collector = h, identify(r.collector, h.name+h.cause)
	}
	return h
}

func (r *run) noteUse(f figures) {
	r.Heap = append(r.Heap, result.HeapUse{End: result.SecondsOf(r.now), Before: f.before, After: f.after})
	r.Result.PeakHeap = max(r.Result.PeakHeap, f.before, f.after)
}
