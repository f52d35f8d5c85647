package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/gclab/experiment"
	"example.com/gclab/result"
)

func newServe(catalog experiment.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Keep load running for Prometheus to scrape, and serve the current report",
		Long: `Serve repeats a comparison until it is interrupted. The collectors take turns of
--duration (default ` + defaultTurn.String() + `), each in a process of its own: first in a closed loop, and
then in an open one. With --rate it runs only the open loop.

It listens on ` + defaultAddress + ` unless given --listen. /metrics adds up every turn,
and / shows the report of the latest ones.`,
		Example: examples(
			"serve",
			"serve --collectors g1,zgc --workload ring --rate 200000 --duration 10s",
		),
		Args: noArguments,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	collectors := addCollectorsFlag(flags, catalog)
	repeat := add(flags, "repeat", countValue(), fmt.Sprintf("latest turns of each collector in each loop that the report covers (default %d)", defaultTurnsKept))
	l, current := addLiveFlags(flags, catalog), &currentReport{}
	l.page = current
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		l.address.presume(defaultAddress)
		if !l.spec.ops.given {
			l.spec.duration.presume(defaultTurn)
		}
		plan, run, err := l.plan(cmd, *collectors, repeat.or(defaultTurnsKept))
		if err != nil {
			return err
		}
		current.start(plan.Specs)
		return l.follow(cmd, plan.Specs, run, func(run experiment.Runner) error {
			last := experiment.Rotate(cmd.Context(), plan, current.announcing(complaining(cmd, run)), current.show)
			if !last.Partial {
				return &result.Failure{Kind: experiment.KindOf(last.Err()), Message: "every collector has failed"}
			}
			clearLine(cmd.ErrOrStderr())
			return l.exports.deliverComparison(cmd.OutOrStdout(), last)
		})
	}
	return cmd
}

// complaining tells of a failed run at once, since the command may go on for days.
func complaining(cmd *cobra.Command, run experiment.Runner) experiment.Runner {
	return func(ctx context.Context, spec result.Spec) (*result.Result, error) {
		measured, err := run(ctx, spec)
		if err != nil && !errors.Is(err, experiment.ErrInterrupted) {
			complain(cmd.ErrOrStderr(), &result.Failure{Collector: spec.Collector, Message: err.Error()})
		}
		return measured, err
	}
}
