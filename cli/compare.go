package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gclab/experiment"
)

// childCommand is how a comparison starts this program for one run.
const childCommand = "run-for-parent"

func newChild(catalog experiment.Catalog) *cobra.Command {
	return &cobra.Command{
		Use:    childCommand,
		Hidden: true,
		RunE:   func(cmd *cobra.Command, _ []string) error { return catalog.RunForParent(cmd.Context()) },
	}
}

// compare is the compare command and its flags.
type compare struct {
	collectors *string
	repeat     *optional[int]
	limit      *optional[experiment.LatencyLimit]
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
		collectors: addCollectorsFlag(flags, catalog), repeat: addRepeatFlag(flags, "runs of each collector in each loop"),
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

func addRepeatFlag(flags *pflag.FlagSet, usage string) *optional[int] {
	return add(flags, "repeat", countValue(), fmt.Sprintf("%s (default %d)", usage, defaultRepeat))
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
	comparison, err := load(c.exports, c.limit, files)
	if err != nil {
		return err
	}
	if c.exports.json.value || c.exports.forReport(cmd.OutOrStdout()) == io.Discard {
		tellOfLogs(cmd, comparison)
	}
	return errors.Join(comparison.Err(), c.exports.deliverComparison(cmd.OutOrStdout(), comparison), replay(cmd, c.exports, comparison))
}

// plan returns a checked plan, and a runner that gives each run a process.
func (l *live) plan(cmd *cobra.Command, collectors string, repeat *optional[int]) (experiment.Plan, observedRunner, error) {
	specs, err := l.spec.specs(l.catalog, collectorNames(l.catalog, collectors))
	plan := experiment.Plan{Specs: specs, Repeat: repeat.or(defaultRepeat)}
	if err := cmp.Or(err, plan.Check(l.catalog), l.exports.check()); err != nil {
		return plan, nil, inputError{err}
	}
	run, err := inChildren(cmd)
	return plan, run, err
}

func inChildren(cmd *cobra.Command) (observedRunner, error) {
	self, err := os.Executable()
	return experiment.Process{Path: self, Args: []string{childCommand}, Output: cmd.ErrOrStderr()}.Run, err
}

func (c *compare) fresh(cmd *cobra.Command) error {
	plan, inChild, err := c.plan(cmd, *c.collectors, c.repeat)
	if err != nil {
		return err
	}
	return c.follow(cmd, plan.Specs, inChild, func(run experiment.Runner) error {
		warnIfLong(cmd, plan.Specs[0])
		progress := startProgress(cmd.ErrOrStderr(), plan.Runs())
		comparison := experiment.Compare(cmd.Context(), plan, func(ctx context.Context, spec experiment.Spec) (*experiment.Result, error) {
			progress.begin(spec.Collector + ", " + loopOf(spec))
			return run(ctx, spec)
		})
		err := comparison.AddIdleControl(cmd.Context(), inChild.unobserved)
		progress.end()
		c.catalog.Excuse(comparison)
		comparison.LatencyLimit = c.limit.value
		return errors.Join(err, c.conclude(cmd, comparison))
	})
}

func (c *compare) conclude(cmd *cobra.Command, comparison *experiment.Comparison) error {
	err := comparison.Err()
	if comparison.Partial {
		err = errors.Join(err, experiment.ErrInterrupted)
	} else if len(comparison.Runs) == 0 {
		return err
	}
	return errors.Join(err, c.exports.deliverComparison(cmd.OutOrStdout(), comparison))
}
