package jvmlog

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read reads a log under the given name. It returns a Log for each JVM that wrote to it.
func Read(name string, text io.Reader) ([]*Log, error) {
	var r reader
	if err := r.read(name, text); err != nil {
		return nil, err
	}
	return r.finish(name)
}

// A reader deals lines out to runs.
type reader struct {
	runs      []*run
	oldFormat bool
}

func decoded(text io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(text, 64<<10), unicode.BOMOverride(transform.Nop))
}

// scan calls visit with each line, its newline included, until it returns false.
func scan(name string, text io.Reader, visit func(position, string) bool) error {
	lines := bufio.NewScanner(decoded(text))
	lines.Buffer(nil, int(maxLine)+len("\n"))
	lines.Split(splitLine)
	at := position{name, 1}
	for lines.Scan() && visit(at, lines.Text()) {
		at.line++
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%v: a line may be %v at most: keep the log apart from other output, with %s", at, maxLine, flags)
	}
	return lines.Err()
}

// splitLine keeps a line's end, which shows that it is whole. A lone CR, as after a progress bar, is one too.
func splitLine(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := bytes.IndexByte(data, '\n') + 1
	length := cmp.Or(end, len(data))
	if cr := bytes.IndexByte(data[:length], '\r'); cr >= 0 && cr+1 < length && data[cr+1] != '\n' {
		length = cr + 1
	} else if end == 0 && (!atEOF || length == 0) {
		return 0, nil, nil
	}
	return length, data[:length], nil
}

func (r *reader) read(name string, text io.Reader) error {
	return scan(name, text, func(at position, text string) bool {
		switch l := parseLine(text); {
		case l.topic == inOldFormat:
			r.oldFormat = true
		case l.topic != unrelated && !l.detail:
			r.take(at, l, strings.ContainsAny(text[len(text)-1:], "\r\n"))
		}
		return true
	})
}

func (r *reader) current() *run { return r.runs[len(r.runs)-1] }

func (r *reader) take(at position, l line, whole bool) {
	if len(r.runs) == 0 || l.topic == aboutJVM && r.current().active {
		r.runs = append(r.runs, newRun())
	}
	run := r.current()
	if last := len(run.Files) - 1; last < 0 || run.Files[last] != at.file {
		run.Files = append(run.Files, at.file)
	}
	switch {
	case run.take(l):
	case whole:
		run.Unread.add(at, l.message)
	default:
		run.Gaps = append(run.Gaps, fmt.Sprintf("The last line, %v, is cut off and left out.", at))
	}
}

// finish returns the runs that have pauses, and fails if none has.
func (r *reader) finish(name string) ([]*Log, error) {
	var logs, empty []*Log
	for _, run := range r.runs {
		if log := run.finish(); log.Result.Pauses.Count > 0 {
			logs = append(logs, log)
		} else {
			empty = append(empty, log)
		}
	}
	if len(logs) == 0 {
		return nil, fmt.Errorf("%s: %w", name, r.refusal(empty))
	}
	for _, log := range empty {
		logs[0].Gaps = append(logs[0].Gaps, fmt.Sprintf("Another run in %s has no pauses, and is left out.", log.Files[0]))
		logs[0].Unread.Count += log.Unread.Count
	}
	return logs, nil
}

func (r *reader) refusal(empty []*Log) error {
	if r.oldFormat {
		return ErrJDK8
	}
	for _, log := range empty {
		if log.Unread.Count > 0 {
			return fmt.Errorf("no pause could be read, and %d lines are in an unknown form, such as %s", log.Unread.Count, log.Unread.Examples[0])
		}
	}
	if len(empty) == 0 {
		return ErrNotALog
	}
	return ErrNoPauses
}
