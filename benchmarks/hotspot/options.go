package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/docker/go-units"
	"github.com/spf13/pflag"

	"example.com/gclab/experiment"
)

type options struct {
	collectors            []string
	jobs                  []job
	repeats               int
	limit                 time.Duration
	jdks, bench, markdown string
}

func parseOptions(args []string) (o options, err error) {
	flags := pflag.NewFlagSet("go run ./benchmarks/hotspot", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringSliceVar(&o.collectors, "collectors", nil, "of serial, parallel, cms, g1, zgc and zgc-gen (default: all that bench has)")
	workloads := flags.StringSlice("workloads", nil, "of trees, ring, lru, graph, fragment and exchange (default: all)")
	suite := flags.String("suite", "standard", "standard; untuned: other sizes, seeds and mutator counts, in 32 MiB to 8 GiB; or latency: open loops")
	maxHeap := flags.String("max-heap", "8g", "leave out the cases with a larger heap")
	flags.IntVar(&o.repeats, "repeat", 5, "runs of each case on each side")
	flags.DurationVar(&o.limit, "time-limit", 10*time.Minute, "a run that takes longer fails its case")
	flags.StringVar(&o.markdown, "markdown", "", "keep the results so far in this `file`, as a table")
	flags.StringVar(&o.jdks, "jdks", os.Getenv("GCLAB_JDKS"), "a `folder` with JDKs in 11, 21 and 25; micromamba installs any that is missing (default: $GCLAB_JDKS, or your cache)")
	flags.StringVar(&o.bench, "bench", "", "a built cmd/bench `program` (default: build this checkout's)")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q: see --help", flags.Arg(0))
	case o.repeats < 1:
		return o, errors.New("--repeat must be at least 1")
	case o.limit <= 0:
		return o, errors.New("--time-limit must be above zero")
	case o.jdks == "":
		cache, err := os.UserCacheDir()
		if err != nil {
			return o, fmt.Errorf("give --jdks: %w", err)
		}
		o.jdks = filepath.Join(cache, "gclab", "jdk")
	}
	o.jobs, err = chooseJobs(*suite, *workloads, *maxHeap)
	return o, err
}

func chooseJobs(suite string, workloads []string, maxHeap string) ([]job, error) {
	jobs := suites()[suite]
	if jobs == nil {
		return nil, experiment.Unknown("suite", suite, slices.Sorted(maps.Keys(suites())))
	}
	largest, err := units.RAMInBytes(maxHeap)
	if err != nil {
		return nil, fmt.Errorf("--max-heap: %w", err)
	}
	var known []string
	for _, j := range suites()["standard"] {
		known = append(known, j.workload)
	}
	if workloads, err = choose("workload", workloads, known); err != nil {
		return nil, err
	}
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return int64(j.heap) > largest || !slices.Contains(workloads, j.workload) })
	if len(jobs) == 0 {
		return nil, fmt.Errorf("no such case of the %s suite fits in %s: raise --max-heap", suite, maxHeap)
	}
	return jobs, nil
}

// chooseDesigns returns the wanted designs, which both sides must have.
func chooseDesigns(wanted, inGclab []string) ([]design, error) {
	var common []string
	for _, d := range designs() {
		if slices.Contains(inGclab, d.name) {
			common = append(common, d.name)
		}
	}
	names, err := choose("collector", wanted, common)
	return slices.DeleteFunc(designs(), func(d design) bool { return !slices.Contains(names, d.name) }), err
}

// choose checks the wanted names. To want none is to want all.
func choose(kind string, wanted, known []string) ([]string, error) {
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return nil, experiment.Unknown(kind, name, known)
		}
	}
	if len(wanted) == 0 {
		return known, nil
	}
	return wanted, nil
}
