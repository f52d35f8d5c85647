package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gclab/experiment"
	"example.com/gclab/jvmlog"
	"example.com/gclab/report"
)

const limitFlag = "latency-limit"

func newReport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Make a page, charts or exports from saved results, sweeps and HotSpot's logs",
		Example: examples(
			"report g1.json zgc.json --html report.html",
			"report runs.json --charts figures --csv runs.csv",
			"report plan.results --latency-limit p99=10ms --html sweep.html",
			"report g1.json gc.log --html beside.html",
		),
	}
	cmd.Flags().SortFlags = false
	exports, limit := addExportFlags(cmd.Flags()), addLimitFlag(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		switch {
		case len(files) == 0:
			return inputError{errors.New("report takes the files that --out saved, a sweep's folder or HotSpot's GC logs")}
		case len(exports.given()) == 0 && !exports.json.value:
			return inputError{errors.New("report needs somewhere to write, such as --html report.html")}
		}
		comparison, err := load(exports, limit, files)
		if err != nil {
			return err
		}
		tellOfLogs(cmd, comparison)
		silent := func(*experiment.Comparison) string { return "" }
		return errors.Join(deliver(exports.output, cmd.OutOrStdout(), comparison, silent),
			exports.publish(cmd.OutOrStdout(), comparison), replay(cmd, exports, comparison))
	}
	return cmd
}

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

// replay writes saved runs to the streams.
func replay(cmd *cobra.Command, exports *exports, c *experiment.Comparison) error {
	streams := exports.startStreams(cmd)
	streams.limit = experiment.MaxFileSize // with no run to keep pace with, a reader is always behind
	for _, r := range c.Runs {
		if r.Measured() && len(streams.flags) > 0 {
			observers, end := streams.observe(r.Spec)
			r.Replay(observers)
			end()
		}
	}
	return streams.close()
}
