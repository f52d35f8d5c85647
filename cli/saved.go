package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gclab/experiment/sweep"
	"example.com/gclab/jvmlog"
	"example.com/gclab/report"
	"example.com/gclab/result"
)

const limitFlag = "latency-limit"

// load reads the files of a command that runs nothing, and checks its exports.
func load(cmd *cobra.Command, exports *exports, limit *optional[result.LatencyLimit], files []string) (*result.Comparison, error) {
	used := footprint{inputs: files}
	if err := exports.check(used); err != nil { // before the reading, which may be long
		return nil, inputError{err}
	}
	comparison, err := loadResultsAndLogs(files)
	if err != nil {
		return nil, inputError{err}
	}
	for _, r := range comparison.Runs {
		if !slices.Contains(used.collectors, r.Collector) {
			used.collectors = append(used.collectors, r.Collector)
		}
	}
	if err := exports.checkOverlap(used); err != nil {
		return nil, inputError{err}
	}
	if comparison.Copies > 0 {
		cmd.PrintErrf("Each run counts once. Copies left out: %d.\n", comparison.Copies)
	}
	comparison.LatencyLimit = limit.or(comparison.LatencyLimit)
	return comparison, nil
}

func loadResultsAndLogs(files []string) (*result.Comparison, error) {
	var results, logFiles []string
	for _, file := range files {
		switch isLog, err := jvmlog.IsLog(file); {
		case err != nil:
			return nil, err
		case isLog:
			logFiles = append(logFiles, file)
		case !sweep.IsMinimum(file):
			results = append(results, file)
		}
	}
	comparison, err := result.Load(results...)
	if err != nil {
		return nil, err
	}
	logs, err := jvmlog.Load(logFiles...)
	if errors.Is(err, jvmlog.ErrNotALog) {
		return nil, fmt.Errorf("%w. Nor is it a result, which is the JSON that --out saves", err)
	}
	for _, log := range logs {
		comparison.Runs = append(comparison.Runs, log.Annotated())
	}
	comparison.DropCopies()
	return comparison, err
}

// tellOfLogs prints the logs' notes for a command whose output has no room for them.
func tellOfLogs(cmd *cobra.Command, c *result.Comparison) {
	for _, note := range report.LogNotes(c) {
		cmd.PrintErrln(note)
	}
}

func addLimitFlag(flags *pflag.FlagSet) *optional[result.LatencyLimit] {
	return add(flags, limitFlag, &optional[result.LatencyLimit]{
		placeholder: "LIMIT", expected: result.LimitForm,
		parse: func(text string) (limit result.LatencyLimit, ok bool) {
			err := limit.UnmarshalText([]byte(text))
			return limit, err == nil
		},
	}, "report the highest rate that meets a limit such as p99=10ms")
}
