package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/gclab/experiment"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// Exit codes, which scripts rely on.
const (
	exitDone        = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitOutOfMemory = 3
	exitCorruption  = 4
	exitInterrupted = 130
)

// inputError is a bad flag, option or file.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

func complain(w io.Writer, err error) {
	lines := []string{err.Error()}
	if exitCode(err) != exitBadInput {
		lines = strings.Split(strings.ReplaceAll(strings.TrimSpace(err.Error()), "\t", "    "), "\n")
	}
	for i := range lines {
		lines[i] = words.Plain(lines[i])
	}
	fmt.Fprintln(w, programName()+":", strings.Join(lines, "\n"))
}

func exitCode(err error) int {
	_, badInput := errors.AsType[inputError](err)
	switch kind := experiment.KindOf(err); {
	case err == nil:
		return exitDone
	case badInput:
		return exitBadInput
	case kind == result.Corruption:
		return exitCorruption
	case errors.Is(err, experiment.ErrInterrupted):
		return exitInterrupted
	case kind == result.OutOfMemory:
		return exitOutOfMemory
	}
	return exitFailed
}
