package cli

import (
	"github.com/spf13/cobra"

	"example.com/gclab/collector"
	"example.com/gclab/experiment"
	"example.com/gclab/report"
	"example.com/gclab/report/terminal"
	"example.com/gclab/result"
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
		return deliver(out.output, cmd.OutOrStdout(), listCatalog(catalog), terminal.Listing)
	}
	return cmd
}

func listCatalog(catalog experiment.Catalog) report.Listing {
	l := report.Listing{Format: result.Format, RuntimeOptions: listOptions(collector.RuntimeOptions()), Faults: listOptions(collector.Faults())}
	for _, d := range catalog.Collectors {
		l.Collectors = append(l.Collectors, report.ListedCollector{
			Name: d.Name, Summary: d.Summary, MinHeap: d.MinHeap, MaxHeap: d.MaxHeap, Options: listOptions(d.Options),
		})
	}
	for _, w := range catalog.Workloads {
		l.Workloads = append(l.Workloads, report.ListedWorkload{
			Name: w.Name, Summary: w.Summary, SizeMeaning: w.SizeMeaning, MaxSize: w.MaxSize,
			Size: w.Defaults.Size, Ops: w.Defaults.Ops, Mutators: w.Defaults.Mutators, Seed: w.Defaults.Seed,
		})
	}
	return l
}

func listOptions(settings []collector.Setting) []report.ListedOption {
	options := []report.ListedOption{}
	for _, o := range settings {
		options = append(options, report.ListedOption{Name: o.Name(), Default: o.Default(), Help: o.Help()})
	}
	return options
}
