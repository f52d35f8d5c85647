package report

import (
	"maps"
	"slices"

	"example.com/gclab/heap"
	"example.com/gclab/result"
)

// runKey is equal for the runs of one column, if they also have the [sameChoices].
type runKey struct {
	collector string
	work      workKey
	length    lengthKey
	memory    memoryKey
	machine   machineKey
	build     buildKey
}

// workKey is equal for runs that compare. They may differ in length, since their rates still do.
type workKey struct {
	program  programKey
	mutators int
	seed     uint64
}

// programKey is a workload at one size, or a JVM's log.
type programKey struct {
	workload, log string
	definition    result.Definition
	size          int
}

type lengthKey struct {
	ops, warmUp uint64
	duration    result.Seconds
}

type memoryKey struct {
	heap, referenceSize         heap.Size
	workers                     int
	hugePages, preTouch, verify bool
}

type machineKey struct {
	cpu, os, arch string
	cores         int
}

type buildKey struct {
	identity, goVersion, revision, tags, jvmVersion string
	modified, race                                  bool
}

func keyOf(r *result.Result) runKey {
	m, b := r.Machine, r.Build
	key := runKey{
		collector: r.Collector,
		work:      workKey{programKey{workload: r.Workload, definition: r.Definition, size: r.Size}, r.Mutators, r.Seed},
		length:    lengthKey{r.Ops, r.WarmUp, r.Duration},
		memory:    memoryKey{r.Heap, r.ReferenceSize(), r.Workers, r.HugePages, r.PreTouch, r.Verify},
		machine:   machineKey{m.CPU, m.OS, m.Arch, m.Cores},
		build:     buildKey{identity: b.Identity(), goVersion: b.Go, revision: b.Revision, tags: b.Tags, modified: b.Modified, race: b.Race},
	}
	if r.Log != nil {
		key.work.program.log, key.build.jvmVersion = r.Log.Name, r.Log.Version
	}
	return key
}

// sameChoices compares options and faults, which are maps and so cannot be part of a key.
func sameChoices(a, b result.Settings) bool {
	return maps.Equal(a.Options, b.Options) && maps.Equal(a.Inject, b.Inject)
}

// GroupBy keeps the order in which keys first appear.
func GroupBy[T any, Key comparable](items []T, keyOf func(T) Key) [][]T {
	return groupAlike(items, keyOf, func(_, _ T) bool { return true })
}

// groupAlike is [GroupBy] for items that must also be alike in something that no key can hold.
func groupAlike[T any, Key comparable](items []T, keyOf func(T) Key, alike func(a, b T) bool) (groups [][]T) {
	places := map[Key][]int{}
	for _, item := range items {
		key := keyOf(item)
		i := slices.IndexFunc(places[key], func(place int) bool { return alike(groups[place][0], item) })
		if i < 0 {
			i, places[key], groups = len(places[key]), append(places[key], len(groups)), append(groups, nil)
		}
		place := places[key][i]
		groups[place] = append(groups[place], item)
	}
	return groups
}
