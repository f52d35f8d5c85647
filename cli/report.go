package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"example.com/gclab/result"
)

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
		comparison, err := load(cmd, exports, limit, files)
		if err != nil {
			return err
		}
		tellOfLogs(cmd, comparison)
		silent := func(*result.Comparison) string { return "" }
		return errors.Join(deliver(exports.output, cmd.OutOrStdout(), comparison, silent),
			exports.publish(cmd.OutOrStdout(), comparison), replay(cmd, exports, comparison))
	}
	return cmd
}
