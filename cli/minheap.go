package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/gclab/experiment"
	"example.com/gclab/report/terminal"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

const defaultTimeLimit = time.Minute

func newMinHeap(catalog experiment.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "minheap",
		Short: "Find the smallest heap in which a workload completes",
		Long: `Minheap starts at --heap, doubles it until the run completes, and then bisects,
to within 2% or 1 MiB. It confirms the answer with repeats, and gives the range in
which only some runs complete. Each run has a process of its own.`,
		Example: examples(
			"minheap --workload lru --size 100000 --ops 500000",
			"minheap --collectors g1,semispace --workload trees --time-limit 20s --json",
		),
		Args: noArguments,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	collectors, described := addCollectorsFlag(flags, catalog), addSpecFlags(flags)
	limit := add(flags, "time-limit", durationValue(), fmt.Sprintf("a run that takes longer has too small a heap (default %v)", defaultTimeLimit))
	out := addResultFlags(flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		specs, err := described.specs(catalog, collectorNames(catalog, *collectors))
		if err := cmp.Or(err, out.check(described.footprint(specs))); err != nil {
			return inputError{err}
		}
		inChild, err := inChildren(cmd)
		if err != nil {
			return err
		}
		found, err := findMinHeaps(cmd.Context(), catalog, specs, announced(cmd, experiment.Runner(inChild.unobserved).Within(limit.or(defaultTimeLimit))))
		if len(found) == 0 {
			return err
		}
		return errors.Join(err, deliver(out.output, cmd.OutOrStdout(), found, terminal.MinHeaps))
	}
	return cmd
}

// findMinHeaps goes on after one collector's failure.
func findMinHeaps(ctx context.Context, catalog experiment.Catalog, specs []result.Spec, run experiment.Runner) (found []result.MinHeap, failures error) {
	for _, spec := range specs {
		minimum, err := catalog.FindMinHeap(ctx, spec, run)
		if err == nil || minimum.Partial && minimum.Heap+minimum.TooSmall > 0 {
			found = append(found, minimum)
		}
		if err == nil {
			continue
		}
		if failures = errors.Join(failures, fmt.Errorf("%s: %w", spec.Collector, err)); ctx.Err() != nil {
			break
		}
	}
	return found, failures
}

// announced tells of each step of a search, whose length is not known beforehand.
func announced(cmd *cobra.Command, run experiment.Runner) experiment.Runner {
	return func(ctx context.Context, spec result.Spec) (*result.Result, error) {
		cmd.PrintErrf("Trying %s under %s in %v\n", words.Plain(spec.Workload), spec.Collector, spec.Heap)
		return run(ctx, spec)
	}
}
