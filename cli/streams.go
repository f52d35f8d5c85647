package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gclab/heap"
	"example.com/gclab/report/export"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// runPlaceholder in a stream's name stands for each run's collector and number.
const runPlaceholder = "%r"

// streams are the logs and traces of one command.
type streams struct {
	cmd   *cobra.Command
	flags []streamFlag
	limit heap.Size
	runs  map[string]int
	// open has the file that each flag is writing, if any.
	open  map[string]streamFile
	ended []*spool
}

type streamFile struct {
	export.Stream
	spool *spool
}

func (e *exports) startStreams(cmd *cobra.Command) *streams {
	given := slices.DeleteFunc(slices.Clone(e.streams), func(s streamFlag) bool { return !s.given })
	return &streams{cmd: cmd, flags: given, limit: spoolLimit, runs: map[string]int{}, open: map[string]streamFile{}}
}

// observe returns the observers of the next run, and what to call after it.
func (s *streams) observe(spec result.Spec, referenceSize heap.Size) (observers result.Observers, end func()) {
	name := words.FileName(spec.Collector)
	s.runs[name]++
	var runs []export.Run
	for _, f := range s.flags {
		if _, open := s.open[f.flag]; !open {
			path := strings.ReplaceAll(f.value, runPlaceholder, runName(name, s.runs[name]))
			spool := newSpool(path, s.limit, func() (io.WriteCloser, error) { return s.create(path) })
			s.open[f.flag] = streamFile{f.format(spool), spool}
		}
		run := s.open[f.flag].Run(spec, referenceSize)
		runs, observers = append(runs, run), append(observers, run)
	}
	return observers, func() {
		for i, f := range s.flags {
			if runs[i].End(); strings.Contains(f.value, runPlaceholder) {
				s.finish(f)
			}
		}
	}
}

func (s *streams) create(path string) (io.WriteCloser, error) {
	if path == standardOutput {
		return unclosed{s.cmd.OutOrStdout()}, nil
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o666)
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func (s *streams) finish(f streamFlag) {
	if file, open := s.open[f.flag]; open {
		delete(s.open, f.flag)
		file.Finish()
		file.spool.end()
		s.ended = append(slices.DeleteFunc(s.ended, (*spool).finished), file.spool)
	}
}

// close ends every stream and waits for its reader.
func (s *streams) close() (err error) {
	for _, f := range s.flags {
		s.finish(f)
	}
	for _, spool := range s.ended {
		err = errors.Join(err, spool.wait(s.cmd.Context(), s.cmd.ErrOrStderr()))
	}
	return err
}

// replay writes saved runs to the streams.
func replay(cmd *cobra.Command, exports *exports, c *result.Comparison) error {
	streams := exports.startStreams(cmd)
	streams.limit = result.MaxFileSize // with no run to keep pace with, a reader is always behind
	for _, r := range c.Runs {
		if r.Measured() && len(streams.flags) > 0 {
			observers, end := streams.observe(r.Spec, r.ReferenceSize())
			r.Replay(observers)
			end()
		}
	}
	return streams.close()
}
