package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gclab/experiment"
	"example.com/gclab/jvmlog"
	"example.com/gclab/report"
)

const limitFlag = "latency-limit"

// load reads the files of a command that runs nothing, once its exports are known to be sound.
func load(exports *exports, limit *optional[experiment.LatencyLimit], files []string) (*experiment.Comparison, error) {
	if err := exports.check(files...); err != nil {
		return nil, inputError{err}
	}
	comparison, err := loadResultsAndLogs(files)
	if err != nil {
		return nil, inputError{err}
	}
	comparison.LatencyLimit = limit.or(comparison.LatencyLimit)
	return comparison, nil
}

func loadResultsAndLogs(files []string) (*experiment.Comparison, error) {
	var results, logFiles []string
	for _, file := range files {
		switch isLog, err := jvmlog.IsLog(file); {
		case err != nil:
			return nil, err
		case isLog:
			logFiles = append(logFiles, file)
		default:
			results = append(results, file)
		}
	}
	comparison, err := experiment.Load(results...)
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
	return comparison, err
}

// tellOfLogs prints the logs' notes for a command whose output has no room for them.
func tellOfLogs(cmd *cobra.Command, c *experiment.Comparison) {
	for _, note := range report.LogNotes(c) {
		cmd.PrintErrln(note)
	}
}

func addLimitFlag(flags *pflag.FlagSet) *optional[experiment.LatencyLimit] {
	return add(flags, limitFlag, &optional[experiment.LatencyLimit]{
		placeholder: "LIMIT", expected: experiment.LimitForm,
		parse: func(text string) (limit experiment.LatencyLimit, ok bool) {
			err := limit.UnmarshalText([]byte(text))
			return limit, err == nil
		},
	}, "report the highest rate that meets a limit such as p99=10ms")
}
