// Package cli is the bench command. A program with collectors or workloads of
// its own gets every command by passing them to [Main].
//
// Invariants:
//   - All input is checked before any run starts, and bad input gets one line.
//   - No output is a file that the command also reads, or writes otherwise.
//   - Results go to standard output; progress and messages to standard error.
//   - A result, page or table is replaced whole or not at all. A log is written
//     as the run goes, and no run waits for its reader.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gclab/experiment"
)

// Main runs the command in os.Args and returns its exit code. The catalog must
// not be empty. Its first collector is the default of run, and its first two of compare.
//
// A comparison starts this program again for each run, so main must reach Main
// with the same catalog whatever its arguments are.
func Main(catalog experiment.Catalog) int {
	restartIfAddressesAreLimited()
	ctx, stop := untilInterrupted()
	defer stop()
	root, stdout := newRoot(catalog), &checkedOutput{Writer: os.Stdout}
	root.SetOut(stdout)
	err := cmp.Or(root.ExecuteContext(ctx), stdout.err.Load())
	if err != nil {
		complain(os.Stderr, err)
	}
	return exitCode(err)
}

func newRoot(catalog experiment.Catalog) *cobra.Command {
	root := &cobra.Command{
		Use:           programName(),
		Short:         "Run programs on real concurrent garbage collectors, and measure them",
		Example:       examples("compare", "run --collector zgc --workload trees", "list"),
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          knownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		// So that a mistyped command is named, and not the first of its flags.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-")},
	}
	root.SetFlagErrorFunc(badFlag)
	root.AddCommand(newCompare(catalog), newRun(catalog), newServe(catalog), newSweep(catalog), newMinHeap(catalog),
		newReport(), newList(catalog), newTorture(catalog), newChild(catalog))
	completeNames(root, catalog)
	return root
}

// programName is what help and messages call this program, which need not be bench.
func programName() string { return filepath.Base(os.Args[0]) }

// examples lays out command lines for help, each after the program's name.
func examples(lines ...string) string {
	prefix := "  " + programName() + " "
	return prefix + strings.Join(lines, "\n"+prefix)
}

func knownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, cmd := range root.Commands() {
		if !cmd.Hidden {
			names = append(names, cmd.Name())
		}
	}
	return inputError{experiment.Unknown("command", args[0], names)}
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return inputError{fmt.Errorf("%s takes only flags, not %q", cmd.Name(), args[0])}
	}
	return nil
}

func badFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		err = experiment.Unknown("flag", "--"+unknown.GetSpecifiedName(), names)
	}
	return inputError{err}
}
