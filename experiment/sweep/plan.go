// Package sweep runs a matrix of runs that a TOML file describes.
//
// Invariants:
//   - A plan is checked whole before any run starts.
//   - Each outcome is a file of its own, written whole or not at all, and named
//     for its run and its build. So a kill loses one run at most, and shards can share a folder.
//   - All collectors and options of one case are run in turn, in one shard.
//   - Running out of memory or time is a data point.
package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/gclab/experiment"
	"example.com/gclab/result"
	"example.com/gclab/tomlfile"
)

const (
	// newestFormat is the newest version of the plan file that this package reads.
	newestFormat = 1
	// maxRuns bounds a plan, over all its shards.
	maxRuns = 100_000
)

// file is a plan as its user wrote it.
type file struct {
	Format       int       `toml:"format"`
	Collectors   []string  `toml:"collectors"`
	Heaps        []string  `toml:"heaps"`
	Rates        []float64 `toml:"rates"`
	Repeat       int       `toml:"repeat"`
	TimeLimit    string    `toml:"time_limit"`
	LatencyLimit string    `toml:"latency_limit"`
	Workers      int       `toml:"gc_workers"`
	HugePages    bool      `toml:"huge_pages"`
	// CompressedRefs is a boolean or a list of them.
	CompressedRefs any             `toml:"compressed_refs"`
	Workloads      []workloadTable `toml:"workload"`
	Options        []optionTable   `toml:"option"`
}

// compressions returns the values of compressed_refs.
func (f file) compressions() (compressed []bool, err error) {
	values, isList := f.CompressedRefs.([]any)
	if !isList {
		values = []any{f.CompressedRefs}
	}
	for _, value := range values {
		if on, ok := value.(bool); ok {
			compressed = append(compressed, on)
		}
	}
	if len(compressed) == 0 || len(compressed) < len(values) {
		return nil, errors.New("compressed_refs: give true, false or [true, false]")
	}
	return compressed, nil
}

type optionTable struct {
	Name   string   `toml:"name"`
	Values []string `toml:"values"`
}

// Plan is a checked plan.
type Plan struct {
	catalog      experiment.Catalog
	subjects     []subject
	variants     []variant
	repeat       int
	timeLimit    time.Duration
	latencyLimit result.LatencyLimit
}

// Files returns the workload files that the plan names.
func (p *Plan) Files() (files []string) {
	for _, s := range p.subjects {
		if s.file != "" {
			files = append(files, s.file)
		}
	}
	return files
}

// Collectors returns the names of those that it runs.
func (p *Plan) Collectors() (names []string) {
	for _, v := range p.variants {
		names = append(names, v.collector)
	}
	return slices.Compact(names)
}

// Load reads and checks a plan. Workload files are found relative to it.
func Load(path string, catalog experiment.Catalog) (*Plan, error) {
	text, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	f := file{Repeat: 3, TimeLimit: "10m", HugePages: true, CompressedRefs: true, Heaps: []string{experiment.StandardHeap.String()}, Rates: []float64{0}}
	p := &Plan{catalog: catalog}
	if err = tomlfile.Decode(text, newestFormat, &f); err == nil {
		err = p.fill(f, filepath.Dir(path))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func (p *Plan) fill(f file, folder string) (err error) {
	switch {
	case len(f.Collectors) == 0:
		return errors.New(`collectors is missing: give a list such as ["g1", "zgc"]`)
	case len(f.Workloads) == 0:
		return errors.New(`workload is missing: add [[workload]] with a name such as "lru"`)
	case f.Repeat < 1 || f.Repeat > experiment.MaxRepeat:
		return fmt.Errorf("repeat = %d is out of range: use 1 to %d", f.Repeat, experiment.MaxRepeat)
	}
	p.repeat = f.Repeat
	if p.timeLimit, err = parseTime("time_limit", f.TimeLimit); err != nil {
		return err
	}
	if f.LatencyLimit != "" {
		if err := p.latencyLimit.UnmarshalText([]byte(f.LatencyLimit)); err != nil {
			return fmt.Errorf("latency_limit: %w", err)
		}
	}
	compressed, err := f.compressions()
	if err != nil {
		return err
	}
	if p.variants, err = variantsOf(p.catalog, p.catalog.Expand(f.Collectors...), compressed, f.Options); err != nil {
		return err
	}
	runs := 0
	for i, table := range f.Workloads {
		s, err := table.subject(p.catalog, f, folder)
		if runs += len(s.heaps) * len(s.rates) * len(p.variants) * p.repeat; runs > maxRuns {
			return errTooLarge
		}
		if err == nil {
			err = p.check(s)
		}
		if err != nil {
			return fmt.Errorf("workload %d: %w", i+1, err)
		}
		p.subjects = append(p.subjects, s)
	}
	if f.LatencyLimit != "" && !slices.ContainsFunc(p.subjects, func(s subject) bool { return slices.Max(s.rates) > 0 }) {
		return errors.New("latency_limit needs an open loop: give rates")
	}
	return nil
}

var errTooLarge = fmt.Errorf("the plan is over the limit of %d runs: shorten its lists, or split it", maxRuns)

// check tries every spec of a subject. A minimum that is not known yet is taken to be the standard heap.
func (p *Plan) check(s subject) error {
	if s.minimum == 0 {
		s.heaps = slices.Clone(s.heaps)
		for i, h := range s.heaps {
			s.heaps[i] = heapSize{bytes: cmp.Or(h.bytes, experiment.StandardHeap)}
		}
	}
	for _, c := range s.cases() {
		if planned := c.Planned().Duration(); planned >= p.timeLimit {
			return fmt.Errorf("a run at a rate of %g takes %v: shorten it, or raise time_limit from %v", c.Rate, planned, p.timeLimit)
		}
		for _, v := range p.variants {
			if err := p.catalog.Check(v.of(c)); err != nil {
				return err
			}
		}
	}
	return nil
}

func parseTime(key, text string) (time.Duration, error) {
	length, err := time.ParseDuration(text)
	if err != nil || length <= 0 {
		return 0, fmt.Errorf(`%s = %.40q: give a time above zero with its unit, such as "30s"`, key, text)
	}
	return length, nil
}
