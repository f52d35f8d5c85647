package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gclab/heap"
	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// traits are the phrases that describe a run, but for its collector and rate.
type traits [traitCount]string

const (
	traitWorkload = iota
	traitSize
	traitLength
	traitWarmUp
	traitMutators
	traitSeed
	// The traits above make up the work; those below, where it is done.
	traitHeap
	traitReferences
	traitWorkers
	traitPages
	traitPreTouch
	traitVerify
	traitMachine
	traitBuild
	traitCount
)

func traitsOf(r *result.Result) (t traits) {
	t[traitWorkload] = r.Workload + words.Either(r.Definition == "", "", " #"+r.Edition())
	t[traitHeap] = words.Either(r.Heap > 0, r.Heap.String()+" heap", "")
	t[traitReferences] = referenceWords(r.ReferenceSize())
	if r.Mutators > 0 { // a file from another tool may have no settings
		t[traitSize] = "size " + words.Count(r.Size)
		t[traitLength] = words.Either(r.Duration > 0, words.Timespan(r.Duration), words.Count(r.Ops)+" ops")
		t[traitWarmUp] = words.Either(r.WarmUp > 0, words.Count(r.WarmUp)+" to warm up", "")
		t[traitMutators] = words.Plural(r.Mutators, "mutator")
		t[traitSeed] = fmt.Sprintf("seed %d", r.Seed)
		t[traitWorkers] = words.Either(r.Workers > 0, words.Plural(r.Workers, "GC worker"), "")
		t[traitPages] = words.Either(r.HugePages, "", "no huge pages")
		t[traitPreTouch] = words.Either(r.PreTouch, "", "no pre-touch")
		t[traitVerify] = words.Either(r.Verify, "verified", "")
	}
	if m, b := r.Machine, r.Build; r.Log != nil {
		t[traitWorkload], t[traitBuild] = r.Log.Name, words.Either(r.Log.Version == "", "", "JDK "+r.Log.Version)
		t[traitMachine] = words.Either(m.Cores > 0, words.Plural(m.Cores, "core"), "")
	} else if m.Cores > 0 {
		t[traitMachine] = words.Plural(m.Cores, "core") + " of " + words.Phrase(m.CPU, m.OS+"/"+m.Arch)
		t[traitBuild] = words.Phrase(b.Go, fmt.Sprintf("%.7s", b.Revision)+words.Either(b.Modified, "+", ""), b.Tags, words.Either(b.Race, "race", ""),
			words.Either(b.Identity() == "", "", fmt.Sprintf("build %.6s", b.Identity())))
	}
	for i := range t {
		t[i] = words.Plain(t[i])
	}
	return t
}

func referenceWords(size heap.Size) string {
	return words.Either(size == 0, "", fmt.Sprintf("%d-byte refs", uint64(size)))
}

// widthAsked is empty for the default. A run that has no result has nothing else to tell its width by.
func widthAsked(s result.Settings) string {
	return words.Either(s.WideRefs, referenceWords(result.WideReference), "")
}

// traitsOfAll names each log by as few of its folders as tell it from the others.
func traitsOfAll(runs []*result.Result) map[*result.Result]traits {
	all, paths := map[*result.Result]traits{}, map[string]bool{}
	for _, r := range runs {
		if all[r] = traitsOf(r); r.Log != nil {
			paths[all[r][traitWorkload]] = true
		}
	}
	sharers := map[string]int{}
	for path := range paths {
		for _, ending := range endings(path) {
			sharers[ending]++
		}
	}
	for r, t := range all {
		if r.Log == nil {
			continue
		}
		names := endings(t[traitWorkload])
		if i := slices.IndexFunc(names, func(name string) bool { return sharers[name] == 1 }); i >= 0 {
			t[traitWorkload] = names[i]
			all[r] = t
		}
	}
	return all
}

// endings returns a path's file, then that with its folder, and so on.
func endings(path string) (names []string) {
	for i := len(path) - 1; i >= 0; i-- {
		if i == 0 || path[i-1] == filepath.Separator {
			names = append(names, path[i:])
		}
	}
	return names
}

// Case tells one run of a sweep from the others, in a line.
func Case(spec result.Spec) string {
	return words.Phrase(spec.Collector, words.Phrase(choices(spec.Settings)...), spec.Workload, spec.Heap.String(), widthAsked(spec.Settings),
		words.Either(spec.Rate > 0, words.ExactRate(spec.Rate)+" ops/s", ""))
}

// choices returns a run's options and faults. An option goes without its
// family, such as "g1.", since the collector's name stands beside it.
func choices(s result.Settings) (all []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		all = append(all, words.Plain(name[strings.IndexByte(name, '.')+1:]+"="+s.Options[name]))
	}
	for _, fault := range words.Assignments(s.Inject) {
		all = append(all, words.Plain(fault))
	}
	return all
}
