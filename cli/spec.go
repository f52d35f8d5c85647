package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/result"
)

// specFlags are the flags that describe a run, but for its collector.
type specFlags struct {
	workload                            *optional[string]
	size, ops, mutators, workers, cores *optional[int]
	duration                            *optional[time.Duration]
	seed, warmUp                        *optional[uint64]
	rate                                *optional[float64]
	heap                                *optional[heap.Size]
	hugePages, preTouch, verify         *optional[bool]
	settings                            *settingFlags
}

func addSpecFlags(flags *pflag.FlagSet) *specFlags {
	f := &specFlags{
		workload: add(flags, "workload", textValue("NAME|FILE", "a workload's name, or a TOML file"),
			fmt.Sprintf("a built-in workload or a TOML file, at its standard size in a %v heap (default: a small case of %s)", experiment.StandardHeap, quickWorkload)),
		size:      add(flags, "size", countValue(), "each mutator's live set, in the workload's own unit"),
		ops:       add(flags, "ops", countValue(), "operations for each mutator"),
		duration:  add(flags, "duration", durationValue(), "run for this long, in place of --ops"),
		warmUp:    add(flags, "warm-up", wholeValue(), "operations for each mutator before the timed part (default 0, but for the small case)"),
		mutators:  add(flags, "mutators", countValue(), "goroutines that run the workload"),
		seed:      add(flags, "seed", wholeValue(), "seed of the workload's random choices"),
		rate:      add(flags, "rate", rateValue(), "open loop: operations a second in all, each timed from its planned start"),
		heap:      add(flags, "heap", sizeValue(), "maximum heap, such as 512m"),
		cores:     add(flags, "cores", countValue(), "use this many of the cores that the process is allowed (default: all)"),
		workers:   add(flags, "gc-workers", countValue(), "collector threads (default: HotSpot's count for these cores)"),
		hugePages: addSwitch(flags, "huge-pages", "use huge pages where the system has them (default true)"),
		preTouch:  addSwitch(flags, "pre-touch", "commit the heap first (default: if it fits in half of the free memory)"),
		verify:    addSwitch(flags, "verify", "check the heap around every pause and after every concurrent phase"),
		settings:  addSettingFlags(flags),
	}
	return f
}

// specs returns a checked spec for each of the collectors.
func (f *specFlags) specs(catalog experiment.Catalog, collectors []string) ([]result.Spec, error) {
	base, err := f.base(catalog)
	if err != nil {
		return nil, err
	}
	specs, err := f.settings.specs(catalog, base, collectors)
	if err != nil {
		return nil, err
	}
	for _, spec := range specs {
		if err := catalog.Check(spec); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

// base returns what the specs of all collectors share.
func (f *specFlags) base(catalog experiment.Catalog) (result.Spec, error) {
	if f.ops.given && f.duration.given {
		return result.Spec{}, errors.New("--duration replaces --ops: give only one")
	}
	name := quickWorkload
	if _, err := catalog.Workload(name); err != nil {
		name = catalog.Workloads[0].Name
	}
	s, err := catalog.Standard(f.workload.or(name))
	if err != nil {
		return s, err
	}
	if s.Workload == quickWorkload && !f.workload.given && !f.size.given {
		s.Size, s.Ops, s.Heap = quickSize, quickOps, quickHeap
		if !f.ops.given && !f.duration.given {
			s.WarmUp = quickWarmUp
		}
	}
	experiment.SetHeap(&s.Settings, f.heap.or(s.Heap))
	s.Size, s.Mutators, s.Seed = f.size.or(s.Size), f.mutators.or(s.Mutators), f.seed.or(s.Seed)
	if f.ops.given || f.duration.given {
		s.Ops, s.Duration = uint64(f.ops.value), result.SecondsOf(f.duration.value)
	}
	s.WarmUp, s.Cores = f.warmUp.or(s.WarmUp), f.cores.value
	s.Rate, s.Workers, s.Verify = f.rate.value, f.workers.value, f.verify.value
	s.HugePages, s.PreTouch = f.hugePages.or(s.HugePages), f.preTouch.or(s.PreTouch)
	return s, nil
}

func (f *specFlags) footprint(specs []result.Spec) (used footprint) {
	if experiment.IsWorkloadFile(f.workload.value) {
		used.inputs = []string{f.workload.value}
	}
	for _, spec := range specs {
		used.collectors = append(used.collectors, spec.Collector)
	}
	return used
}
