package jvmlog

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A topic is what a line is about.
type topic int

const (
	unrelated topic = iota
	aboutCollection
	aboutSafepoint
	aboutStoppedTime // JDK 11 and 12 give a safepoint's total on one line,
	aboutOperation   // and its name on an earlier one
	aboutStall
	aboutJVM
	aboutExit
	strayPause // like a pause line, but of no collection
	inOldFormat
)

// A line is what the JVM logged, without whatever a program printed before it:
//
//	[0.080s][info][gc] GC(7) Pause Remark 26M->26M(32M) 0.250ms
//	decorators         id    message
type line struct {
	topic   topic
	id      int
	message string
	decorators
}

// openings are how messages begin. They are looked for anywhere in a line, since
// decorators are optional and a program's output need not end with a newline.
var openings = [...]struct {
	text  string
	topic topic
}{
	{`Safepoint "`, aboutSafepoint},
	{"Total time for which application threads were stopped: ", aboutStoppedTime},
	{"Entering safepoint region: ", aboutOperation},
	{"Allocation Stall (", aboutStall},
	{"Relocation Stall (", aboutStall},
}

var (
	jvmFact   = regexp.MustCompile(`^(Using (Serial|Parallel|Concurrent Mark Sweep|G1|The Z Garbage Collector|Shenandoah)|Version: \S+ \((release|\w*debug)\)|CPUs: \d+ total, \d+ available|(Heap )?Max Capacity: \d+[BKMG]|Compressed Oops: (Disabled|Enabled.*)|Heap address: \w+, size: \d+ MB.*)$`)
	oldFormat = regexp.MustCompile(`\[(Full )?GC[ -].*\d secs\]|\[GC pause \(`)
)

func parseLine(text string) line {
	// A log that was pasted from a web page has no-break spaces.
	text = strings.TrimSpace(strings.ReplaceAll(text, "\u00a0", " "))
	if before, rest, found := strings.Cut(text, "GC("); found {
		number, message, _ := strings.Cut(rest, ") ")
		if id, err := strconv.ParseUint(number, 10, 31); err == nil {
			return line{aboutCollection, int(id), message, parseDecorators(before)}
		}
	}
	for _, opening := range openings {
		if at := strings.Index(text, opening.text); at >= 0 {
			return line{topic: opening.topic, message: text[at:], decorators: parseDecorators(text[:at])}
		}
	}
	at := 0
	if end := strings.LastIndex(text, "] "); end >= 0 {
		at = end + len("] ")
	}
	switch before, message := text[:at], text[at:]; {
	case jvmFact.MatchString(message):
		return line{topic: aboutJVM, message: message, decorators: parseDecorators(before)}
	case strings.Contains(before, "[gc,") && strings.Contains(before, ",exit"):
		return line{topic: aboutExit, decorators: parseDecorators(before)}
	case strings.HasPrefix(message, "Pause ") && parseFigures(message).isTimed:
		return line{topic: strayPause, message: message, decorators: parseDecorators(before)}
	case strings.Contains(text, "GC") && oldFormat.MatchString(text):
		return line{topic: inOldFormat}
	}
	return line{}
}

// decorators are the bracketed fields before a message. Any of them may be missing.
type decorators struct {
	// steady is from a clock that never goes back, such as the uptime.
	steady    time.Duration
	hasSteady bool
	// date is the time of day, as it was written.
	date string
	// detail marks the levels below info, which break phases into parts with similar names.
	detail bool
}

// earliestEpoch tells milliseconds since 1970 from an uptime: no JVM has run for 30 years.
const earliestEpoch = 30 * 365 * 24 * time.Hour

// parseDecorators reads from the right, where HotSpot puts its finest clock.
func parseDecorators(text string) (d decorators) {
	for text = strings.TrimRight(text, " "); strings.HasSuffix(text, "]"); {
		open := strings.LastIndexByte(text, '[')
		if open < 0 {
			break
		}
		field := strings.TrimRight(text[open+1:len(text)-1], " ")
		text = text[:open]
		switch elapsed, isTime := parseTime(field); {
		case field == "debug" || field == "trace":
			d.detail = true
		case isTime && elapsed < earliestEpoch:
			if !d.hasSteady {
				d.steady, d.hasSteady = elapsed, true
			}
		case d.date == "" && (isTime || len(field) > 10 && field[4] == '-' && field[10] == 'T'):
			d.date = field
		}
	}
	return d
}

// wall returns the time of day, or the zero time.
func (d decorators) wall() time.Time {
	if d.date == "" {
		return time.Time{}
	}
	if sinceEpoch, ok := parseTime(d.date); ok {
		return time.Unix(0, int64(sinceEpoch)).UTC()
	}
	date, _ := time.Parse("2006-01-02T15:04:05-0700", d.date) // the zero time if it is no date
	return date
}

// clock returns the line's time, from an origin that is the same throughout a run.
func (d decorators) clock() (time.Duration, bool) {
	if d.hasSteady {
		return d.steady, true
	}
	wall := d.wall()
	return time.Duration(wall.UnixNano()), wall.Year() >= 1970 && wall.Year() < 2200
}

// parseTime reads "0.071s", "7,332ms" or "3805ns".
func parseTime(text string) (time.Duration, bool) {
	if !strings.HasSuffix(text, "s") || text[0] < '0' || text[0] > '9' {
		return 0, false
	}
	d, err := time.ParseDuration(strings.Replace(text, ",", ".", 1))
	return d, err == nil
}
