package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/gclab/experiment"
	"example.com/gclab/experiment/sweep"
	"example.com/gclab/report"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// sweeper is the sweep command and its flags.
type sweeper struct {
	catalog experiment.Catalog
	folder  *optional[string]
	shard   *optional[sweep.Shard]
	exports *exports
}

func newSweep(catalog experiment.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep PLAN.toml",
		Short: "Run a matrix of collectors, workloads, heaps, options and rates",
		Long: `Sweep does every run of a plan, each in its own process, and saves each as it
ends. After an interrupt or a kill, the same command does the runs that are left.

A plan looks like this:

  format = 1
  collectors = ["g1", "zgc"]
  heaps = ["1.5x", "3x", "1g"]  # multiples of the minimum, or sizes
  repeat = 3

  [[workload]]
  name = "lru"`,
		Example: examples(
			"sweep examples/plans/heap-sizes.toml --html sweep.html",
			"sweep plan.toml --shard 1/4 --results results",
			"report results --html sweep.html",
		),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	s := &sweeper{
		catalog: catalog,
		folder:  add(flags, "results", textValue("DIR", "a folder's name"), "where runs are saved (default: PLAN.results, in the current folder)"),
		shard: add(flags, "shard", &optional[sweep.Shard]{placeholder: "I/N", expected: "I/N, such as 2/8, with I at most N", parse: sweep.ParseShard},
			"do only part I of N, counted from 0 or from 1"),
		exports: addExportFlags(flags),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return inputError{errors.New("sweep takes one plan, a TOML file")}
		}
		name := filepath.Base(args[0])
		s.folder.presume(strings.TrimSuffix(name, filepath.Ext(name)) + ".results")
		opened, err := s.open(args[0])
		if err != nil {
			return inputError{err}
		}
		return s.run(cmd, opened)
	}
	return cmd
}

func (s *sweeper) open(path string) (*sweep.Sweep, error) {
	plan, err := sweep.Load(path, s.catalog)
	if err != nil {
		return nil, err
	}
	if err := s.exports.check(footprint{inputs: append(plan.Files(), path), folder: s.folder.value, collectors: plan.Collectors()}); err != nil {
		return nil, err
	}
	outliveReaders()
	opened, err := plan.Open(s.folder.value, s.shard.value)
	if err != nil {
		return nil, err
	}
	return opened, probe(filepath.Join(s.folder.value, "run"))
}

func (s *sweeper) run(cmd *cobra.Command, opened *sweep.Sweep) error {
	inChild, err := inChildren(cmd)
	if err != nil {
		return err
	}
	if older := opened.OfOtherBuilds(); older > 0 {
		cmd.PrintErrf("Runs of other builds in %s are kept, and not used: %d. The report command shows them side by side.\n", words.Plain(s.folder.value), older)
	}
	minimums, err := opened.FindMinimums(cmd.Context(), announced(cmd, inChild.unobserved))
	if err != nil {
		return err
	}
	for _, spec := range minimums {
		cmd.PrintErrf("The minimum heap of %s under %s is %v.\n", words.Plain(spec.Workload), spec.Collector, spec.Heap)
	}
	done, left, err := opened.Resume()
	if err != nil {
		return inputError{err}
	}
	if folder := words.Plain(s.folder.value); done > 0 {
		cmd.PrintErrf("%d of %d runs are already in %s.\n", done, done+left, folder)
	} else {
		cmd.PrintErrf("Saving each run in %s.\n", folder)
	}
	if left > 0 {
		err = runWithProgress(cmd, opened, inChild.unobserved, left)
	}
	c := opened.Outcomes
	if done+left == 0 {
		cmd.PrintErrln("This shard is empty: the plan has fewer cases than shards.")
		return nil
	}
	return errors.Join(err, c.Err(), s.exports.deliverComparison(cmd.OutOrStdout(), c), replay(cmd, s.exports, c))
}

func runWithProgress(cmd *cobra.Command, opened *sweep.Sweep, run experiment.Runner, left int) error {
	progress, began := startProgress(cmd.ErrOrStderr(), left), time.Now()
	defer progress.end()
	return opened.Run(cmd.Context(), run, func(spec result.Spec) {
		if ended := progress.begun; ended > 0 {
			each := time.Since(began) / time.Duration(ended)
			progress.outlook = fmt.Sprintf(", about %v left", max(time.Second, (each*time.Duration(left-ended)).Round(time.Second)))
		}
		progress.begin(report.Case(spec))
	})
}
