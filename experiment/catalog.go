package experiment

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/gclab/collector"
	"example.com/gclab/collector/verify"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

// Catalog is the collectors and workloads that a Spec can name.
type Catalog struct {
	Collectors []collector.Design
	Workloads  []workload.Workload
}

// Collector returns the design with this name, in any letter case.
func (c Catalog) Collector(name string) (collector.Design, error) {
	return find("collector", name, c.Collectors, func(d collector.Design) string { return d.Name })
}

// Workload returns the workload with this name, in any letter case.
func (c Catalog) Workload(name string) (workload.Workload, error) {
	w, err := find("workload", name, c.Workloads, func(w workload.Workload) string { return w.Name })
	if err != nil {
		return w, fmt.Errorf("%w; a workload file's name ends in .toml", err)
	}
	return w, nil
}

// IsWorkloadFile tells a file's name from a built-in workload's.
func IsWorkloadFile(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".toml") || strings.ContainsRune(name, filepath.Separator)
}

// Standard returns the standard case of a built-in workload or a workload file, with no collector.
func (c Catalog) Standard(nameOrFile string) (spec result.Spec, err error) {
	spec.Workload = nameOrFile
	if IsWorkloadFile(nameOrFile) {
		if spec.Definition, err = loadDefinition(nameOrFile); err != nil {
			return spec, err
		}
	}
	w, err := c.workloadOf(spec)
	spec.Workload, spec.Settings = w.Name, NewSettings(w.Defaults, StandardHeap)
	return spec, err
}

func (c Catalog) workloadOf(spec result.Spec) (workload.Workload, error) {
	switch {
	case spec.Definition != "":
		return definedWorkload(spec.Definition)
	case spec.Workload == idleName:
		return idleWorkload(), nil
	}
	return c.Workload(spec.Workload)
}

// AllCollectors stands for every collector of a catalog.
const AllCollectors = "all"

// Expand returns the names as the catalog spells them, or every collector's for [AllCollectors].
func (c Catalog) Expand(names ...string) (expanded []string) {
	if len(names) == 1 && strings.EqualFold(names[0], AllCollectors) {
		for _, design := range c.Collectors {
			expanded = append(expanded, design.Name)
		}
		return expanded
	}
	for _, name := range names {
		design, _ := c.Collector(name) // an unknown one stays as it is, for a check to name
		expanded = append(expanded, cmp.Or(design.Name, name))
	}
	return expanded
}

// Excuse marks as expected that collectors which never free some garbage ran out of memory, if others did not.
func (c Catalog) Excuse(comparison *result.Comparison) {
	for _, f := range comparison.Failures {
		if design, err := c.Collector(f.Collector); err == nil && f.Kind == result.OutOfMemory && f.Spec != nil && design.Leaks != nil {
			f.Expected = len(comparison.Runs) > 0 && design.Leaks(configOf(f.Spec.Settings))
		}
	}
}

// Owners returns the names of the designs that have the named option. The runtime's options belong to all.
func (c Catalog) Owners(option string) ([]string, error) {
	owners := map[string][]string{}
	for _, design := range c.Collectors {
		for _, setting := range design.Settings() {
			owners[setting.Name()] = append(owners[setting.Name()], design.Name)
		}
	}
	if owners[option] == nil {
		return nil, Unknown("option", option, slices.Sorted(maps.Keys(owners)))
	}
	return owners[option], nil
}

// Check reports the first thing in spec that cannot be run on this machine.
func (c Catalog) Check(spec result.Spec) error {
	_, _, err := c.resolve(spec)
	return err
}

// ReferenceSize returns how many bytes a reference will take in a run of a checked spec.
func (c Catalog) ReferenceSize(spec result.Spec) heap.Size {
	design, _ := c.Collector(spec.Collector)
	return design.ReferenceSize(configOf(spec.Settings))
}

func (c Catalog) resolve(spec result.Spec) (design collector.Design, w workload.Workload, err error) {
	if design, err = c.Collector(spec.Collector); err != nil {
		return design, w, err
	}
	if w, err = c.workloadOf(spec); err != nil {
		return design, w, err
	}
	return design, w, cmp.Or(checkSettings(spec.Settings, w), design.Check(configOf(spec.Settings)), checkMemory(spec.Settings))
}

func configOf(s result.Settings) collector.Config {
	config := collector.Config{
		Heap: s.Heap, Workers: s.Workers, Options: s.Options, Inject: s.Inject, HugePages: s.HugePages, PreTouch: s.PreTouch,
		WideRefs: s.WideRefs,
	}
	if s.Verify {
		config.Verify = verify.New
	}
	return config
}

func find[T any](kind, name string, items []T, nameOf func(T) string) (T, error) {
	names := make([]string, len(items))
	for i, item := range items {
		if names[i] = nameOf(item); strings.EqualFold(names[i], name) {
			return item, nil
		}
	}
	var none T
	return none, Unknown(kind, name, names)
}

// Unknown returns the error for a name that is not among the known ones. It
// suggests the nearest, and lists them all if they are few.
func Unknown(kind, name string, known []string) error {
	const mostListed = 10
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q: there are none", kind, name)
	}
	distance := func(candidate string) int { return levenshtein.ComputeDistance(strings.ToLower(name), candidate) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if len(known) > mostListed {
		return fmt.Errorf("unknown %s %q: the nearest is %q", kind, name, nearest)
	}
	return fmt.Errorf("unknown %s %q: the nearest is %q, of %s", kind, name, nearest, strings.Join(known, ", "))
}

// Instruments returns the counters and gauges that a run of spec will have, at
// zero. It builds the heap to find out, but touches none of its memory.
func (c Catalog) Instruments(spec result.Spec) (*metrics.Counters, error) {
	design, err := c.Collector(spec.Collector)
	if err != nil {
		return nil, err
	}
	h, err := collector.Start(design, collector.Config{Heap: spec.Heap, Workers: spec.Workers, Options: spec.Options, WideRefs: spec.WideRefs})
	if err != nil {
		return nil, err
	}
	return h.Counters(), h.Close()
}
