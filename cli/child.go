package cli

import (
	"context"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"example.com/gclab/experiment"
	"example.com/gclab/result"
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

// inChildren returns a runner that gives each run a process of this very program.
func inChildren(cmd *cobra.Command) (observedRunner, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	first, err := os.Stat(self)
	process := experiment.Process{Path: self, Name: os.Args[0], Args: []string{childCommand}, Output: cmd.ErrOrStderr(), MakeWay: true}
	return func(ctx context.Context, spec result.Spec, observer result.Observer) (*result.Result, error) {
		if now, err := os.Stat(self); err != nil || !os.SameFile(first, now) {
			if runtime.GOOS != "linux" {
				return nil, experiment.ErrRebuilt
			}
			process.Path = experiment.RunningExecutable
		}
		return process.Run(ctx, spec, observer)
	}, err
}
