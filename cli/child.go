package cli

import (
	"os"

	"github.com/spf13/cobra"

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

// inChildren returns a runner that gives each run a process.
func inChildren(cmd *cobra.Command) (observedRunner, error) {
	self, err := os.Executable()
	return experiment.Process{Path: self, Args: []string{childCommand}, Output: cmd.ErrOrStderr(), MakeWay: true}.Run, err
}
