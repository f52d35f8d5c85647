package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/gclab/collector/collectortest/torture"
	"example.com/gclab/experiment"
	"example.com/gclab/report/terminal"
	"example.com/gclab/result"
)

const (
	defaultTortureTime = time.Minute
	tortureShrinkTime  = 5 * time.Second
)

// tortureCommand is the torture command and its flags.
type tortureCommand struct {
	catalog    experiment.Catalog
	collectors *string
	duration   *optional[time.Duration]
	seed       *optional[uint64]
	program    *optional[string]
	settings   *settingFlags
}

func newTorture(catalog experiment.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "torture",
		Short: "Check collectors with random programs against a model",
		Long: `Torture runs seeded random programs, with verification and injected faults, and
checks the heap against a model. The collectors take turns until the time is up.
The first failure is shrunk, and reported with the command that repeats it.`,
		Example: examples(
			"torture --collectors zgc --duration 15m",
			"torture --collectors g1 --duration 20s --inject skip-barrier=card",
		),
		Args: noArguments,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	t := &tortureCommand{
		catalog:    catalog,
		collectors: addCollectorsFlag(flags, catalog),
		duration:   add(flags, "duration", durationValue(), fmt.Sprintf("how long to go on, in all (default %v)", defaultTortureTime)),
		seed:       add(flags, "seed", wholeValue(), "seed of the first program; the rest count up from it (default: from the clock)"),
		program:    add(flags, "program", textValue("TEXT", "a program"), "run only this program, as a failure prints it, again and again"),
		settings:   addSettingFlags(flags),
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		subjects, err := t.subjects()
		next, programErr := t.programs()
		if err := cmp.Or(err, programErr); err != nil {
			return inputError{err}
		}
		return t.run(cmd, subjects, next)
	}
	return cmd
}

func (t *tortureCommand) subjects() (subjects []torture.Subject, err error) {
	specs, err := t.settings.specs(t.catalog, result.Spec{}, collectorNames(t.catalog, *t.collectors))
	for _, spec := range specs {
		design, _ := t.catalog.Collector(spec.Collector) // specs has checked the name
		design.CompressedRefs = design.CompressedRefs && !spec.WideRefs
		subject := torture.Subject{Design: design, Options: spec.Options, Inject: spec.Inject}
		subjects, err = append(subjects, subject), cmp.Or(err, subject.Check())
	}
	return subjects, err
}

// programs returns the program for each turn.
func (t *tortureCommand) programs() (func(turn uint64) torture.Program, error) {
	if t.program.given {
		program, err := torture.ParseProgram(t.program.value)
		return func(uint64) torture.Program { return program }, err
	}
	first := t.seed.or(uint64(time.Now().UnixMilli()))
	return func(turn uint64) torture.Program { return torture.NewProgram(first + turn) }, nil
}

func (t *tortureCommand) run(cmd *cobra.Command, subjects []torture.Subject, next func(uint64) torture.Program) (err error) {
	ctx, cancel := context.WithTimeout(cmd.Context(), t.duration.or(defaultTortureTime))
	defer cancel()
	totals, rows := make([]torture.Stats, len(subjects)), make([]terminal.Tortured, len(subjects))
	cmd.PrintErrf("Running programs from seed %d for %v.\n", next(0).Seed, t.duration.or(defaultTortureTime))
	for turn := uint64(0); err == nil && (turn == 0 || ctx.Err() == nil); turn++ {
		for i := 0; i < len(subjects) && err == nil; i++ {
			stats, failure := subjects[i].Run(next(turn))
			total := &totals[i]
			total.Add(stats)
			rows[i] = terminal.Tortured{
				Collector: subjects[i].Design.Name, Failed: failure != nil, Programs: total.Programs, Steps: total.Steps, Counters: total.Counters,
			}
			if failure != nil {
				err = t.explain(subjects[i], next(turn), failure)
			}
		}
	}
	fmt.Fprint(cmd.OutOrStdout(), terminal.Torture(rows))
	if err == nil && cmd.Context().Err() != nil {
		return experiment.ErrInterrupted
	}
	return err
}

func (t *tortureCommand) explain(subject torture.Subject, program torture.Program, failure error) error {
	shrunk, failure := subject.Shrink(program, failure, tortureShrinkTime)
	command := fmt.Sprintf("%s torture --collectors %s%s%s --program %v", programName(), subject.Design.Name,
		repeatFlag("set", subject.Options), repeatFlag("inject", subject.Inject), shrunk)
	if !t.settings.compressedRefs.or(true) {
		command += " --compressed-refs=false"
	}
	return &result.Failure{
		Collector: subject.Design.Name, Kind: result.Corruption,
		Message: fmt.Sprintf("seed %d: %v\nTo repeat it, shrunk:\n  %s", program.Seed, failure, command),
	}
}

func repeatFlag(flag string, values map[string]string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text += fmt.Sprintf(" --%s %s=%s", flag, name, strings.ReplaceAll(values[name], " ", ""))
	}
	return text
}
