package cli

import (
	"github.com/spf13/cobra"

	"example.com/gclab/experiment"
	"example.com/gclab/report"
)

func newList(catalog experiment.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the collectors, workloads and options, with their defaults",
		Example: examples("list", "list --json"),
		Args:    noArguments,
	}
	out := addResultFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := out.check(footprint{}); err != nil {
			return inputError{err}
		}
		return deliver(out.output, cmd.OutOrStdout(), report.NewListing(catalog), report.Listing.String)
	}
	return cmd
}
