package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/gclab/collector"
	"example.com/gclab/experiment"
	"example.com/gclab/result"
)

func addCollectorsFlag(flags *pflag.FlagSet, catalog experiment.Catalog) *string {
	all := catalog.Expand(experiment.AllCollectors)
	return flags.String("collectors", strings.Join(all[:min(defaultCompared, len(all))], ","),
		"the collectors' `NAMES`, with commas between, or "+experiment.AllCollectors)
}

func collectorNames(catalog experiment.Catalog, list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		names = append(names, strings.TrimSpace(name))
	}
	return catalog.Expand(names...)
}

// settingFlags are the flags that configure a collector: its references, options and faults.
type settingFlags struct {
	compressedRefs  *optional[bool]
	options, faults []string
}

func addSettingFlags(flags *pflag.FlagSet) *settingFlags {
	f := &settingFlags{
		compressedRefs: addSwitch(flags, "compressed-refs", "use 4-byte references where the collector and the heap's size allow (default true)"),
	}
	flags.StringArrayVar(&f.options, "set", nil, "an option that list shows, as `NAME=VALUE`; repeatable")
	flags.StringArrayVar(&f.faults, "inject", nil, "a fault that list shows, as `NAME=VALUE`; repeatable")
	return f
}

// specs returns a copy of base for each of the collectors, with its options and the faults.
func (f *settingFlags) specs(catalog experiment.Catalog, base result.Spec, collectors []string) (specs []result.Spec, err error) {
	if base.Inject, err = f.injected(); err != nil {
		return nil, err
	}
	base.WideRefs = !f.compressedRefs.or(true)
	// Without verification, the damage would pass for a result.
	base.Verify = base.Verify || collector.Corrupts(base.Inject)
	for i, name := range collectors {
		design, err := catalog.Collector(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(collectors[:i], name) {
			return nil, fmt.Errorf("the collector %s is named twice", name)
		}
		base.Collector, base.Options = design.Name, map[string]string{}
		specs = append(specs, base)
	}
	for _, assignment := range f.options {
		if err := assign(catalog, specs, assignment); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

func (f *settingFlags) injected() (map[string]string, error) {
	var known []string
	for _, fault := range collector.Faults() {
		known = append(known, fault.Name())
	}
	faults := map[string]string{}
	for _, assignment := range f.faults {
		name, value, found := strings.Cut(assignment, "=")
		if !found {
			return nil, fmt.Errorf("--inject %q: expected NAME=VALUE", assignment)
		}
		if !slices.Contains(known, name) {
			return nil, experiment.Unknown("fault", name, known)
		}
		faults[name] = value
	}
	return faults, nil
}

// assign gives NAME=VALUE to the spec of each collector that has the option.
func assign(catalog experiment.Catalog, specs []result.Spec, assignment string) error {
	name, value, found := strings.Cut(assignment, "=")
	if !found {
		return fmt.Errorf("--set %q: expected NAME=VALUE", assignment)
	}
	owners, err := catalog.Owners(name)
	if err != nil {
		return err
	}
	err = fmt.Errorf("%s is an option of %s, which is not being run", name, strings.Join(owners, " and "))
	for _, spec := range specs {
		if slices.Contains(owners, spec.Collector) {
			spec.Options[name], err = value, nil
		}
	}
	return err
}
