package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gclab/experiment"
	"example.com/gclab/result"
)

// compare is the compare command and its flags.
type compare struct {
	collectors *string
	repeat     *optional[int]
	limit      *optional[result.LatencyLimit]
	*live
}

func newCompare(catalog experiment.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [FILE...]",
		Short: "Compare collectors on one workload, or compare saved results",
		Long: `Compare runs each collector in a closed loop for throughput and pauses, and then
in an open loop for latency, at one rate that all of them sustain. With --rate it
runs only the open loop. Each run has a process of its own, and the collectors
take turns.

Given files saved with --out, a sweep's folder or HotSpot's GC logs, it compares
those and runs nothing.`,
		Example: examples(
			"compare",
			"compare --workload trees --heap 1g --repeat 5 --out trees.json",
			"compare --collectors all --repeat 1",
			"compare --workload examples/workloads/web-service.toml",
			"compare before.json after.json gc.log",
		),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c := &compare{
		collectors: addCollectorsFlag(flags, catalog),
		repeat: add(flags, "repeat", countValue(), fmt.Sprintf("runs of each collector in each loop (default: until throughput compares to ±%g%%, or for %v)",
			100*experiment.Precision, experiment.TimeBudget)),
		live: addLiveFlags(flags, catalog), limit: addLimitFlag(flags),
	}
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if len(files) > 0 {
			return c.saved(cmd, files)
		}
		return c.fresh(cmd)
	}
	return cmd
}

func (c *compare) saved(cmd *cobra.Command, files []string) error {
	var misplaced error
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "json" && flag.Name != limitFlag && !slices.ContainsFunc(c.exports.given(), func(d destination) bool { return d.flag == flag.Name }) {
			misplaced = fmt.Errorf("--%s is for new runs, and cannot go with the file %q", flag.Name, files[0])
		}
	})
	if misplaced != nil {
		return inputError{misplaced}
	}
	comparison, err := load(cmd, c.exports, c.limit, files)
	if err != nil {
		return err
	}
	if c.exports.json.value || c.exports.forReport(cmd.OutOrStdout()) == io.Discard {
		tellOfLogs(cmd, comparison)
	}
	return errors.Join(comparison.Err(), c.exports.deliverComparison(cmd.OutOrStdout(), comparison), replay(cmd, c.exports, comparison))
}

func (c *compare) fresh(cmd *cobra.Command) error {
	plan, inChild, err := c.plan(cmd, *c.collectors, c.repeat.value)
	if err != nil {
		return err
	}
	return c.follow(cmd, plan.Specs, inChild, func(run experiment.Runner) error {
		warnIfLong(cmd, plan.Specs[0])
		progress := startProgress(cmd.ErrOrStderr(), plan.Runs())
		comparison := experiment.Compare(cmd.Context(), plan, func(ctx context.Context, spec result.Spec) (*result.Result, error) {
			progress.begin(spec.Collector + ", " + loopOf(spec))
			return run(ctx, spec)
		})
		err := experiment.AddIdleControl(cmd.Context(), comparison, inChild.unobserved)
		progress.end()
		c.catalog.Excuse(comparison)
		comparison.LatencyLimit = c.limit.value
		return errors.Join(err, c.conclude(cmd, comparison))
	})
}

func (c *compare) conclude(cmd *cobra.Command, comparison *result.Comparison) error {
	err := comparison.Err()
	if comparison.Partial {
		err = errors.Join(err, experiment.ErrInterrupted)
	} else if len(comparison.Runs) == 0 {
		return err
	}
	return errors.Join(err, c.exports.deliverComparison(cmd.OutOrStdout(), comparison))
}
