package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/gclab/experiment"
	"example.com/gclab/report/terminal"
	"example.com/gclab/result"
)

func newRun(catalog experiment.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run one collector on one workload",
		Example: examples(
			"run --collector zgc --workload trees",
			"run --set g1.pause-goal=5ms --rate 100000 --duration 10s --out g1.json",
		),
		Args: noArguments,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	collector := flags.String("collector", catalog.Collectors[0].Name, "the collector's `NAME`")
	l := addLiveFlags(flags, catalog)
	profile := l.exports.addCPUProfile(flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		specs, err := l.spec.specs(catalog, []string{*collector})
		if err := cmp.Or(err, profile.check(), l.exports.check(l.spec.footprint(specs))); err != nil {
			return inputError{err}
		}
		return l.follow(cmd, specs, catalog.RunAlone, func(run experiment.Runner) error {
			warnIfLong(cmd, specs[0])
			var measured *result.Result
			unsaved := profile.around(func() bool {
				measured, err = run(cmd.Context(), specs[0])
				return measured == nil || measured.Measured()
			})
			if measured == nil {
				return fmt.Errorf("%s: %w", specs[0].Collector, err)
			}
			if measured.Partial {
				clearLine(cmd.ErrOrStderr())
			}
			return errors.Join(err, unsaved, deliverAll(l.exports, cmd.OutOrStdout(), measured, measured.Alone(), terminal.Run))
		})
	}
	return cmd
}

// warnIfLong speaks up when a low rate stretches a number of operations, likely a default one, over a long time.
func warnIfLong(cmd *cobra.Command, spec result.Spec) {
	if planned := spec.Planned().Duration(); spec.Duration == 0 && planned > time.Minute {
		cmd.PrintErrf("At this rate a run of %d ops takes %v; --duration sets its length.\n", spec.Ops, planned.Round(time.Second))
	}
}
