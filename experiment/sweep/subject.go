package sweep

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"

	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/result"
)

const maxMultiple = 1000

// workloadTable is one [[workload]]. A nil field takes the workload's default, or the plan's.
type workloadTable struct {
	Name     string    `toml:"name"`
	Size     *int      `toml:"size"`
	Ops      *int      `toml:"ops"`
	WarmUp   uint64    `toml:"warm_up"`
	Duration string    `toml:"duration"`
	Mutators *int      `toml:"mutators"`
	Seed     *uint64   `toml:"seed"`
	Heaps    []string  `toml:"heaps"`
	Rates    []float64 `toml:"rates"`
	MinHeap  string    `toml:"min_heap"`
}

// subject is a workload with the heaps and rates to run it at.
type subject struct {
	base result.Spec
	// file is empty for a built-in workload.
	file  string
	heaps []heapSize
	rates []float64
	// minimum is 0 until it is given or found.
	minimum heap.Size
}

// heapSize has one field set.
type heapSize struct {
	bytes    heap.Size
	multiple float64
}

func (t workloadTable) subject(catalog experiment.Catalog, f file, folder string) (s subject, err error) {
	if t.Name == "" {
		return s, errors.New(`name is missing: give a workload such as "lru", or a TOML file`)
	}
	if experiment.IsWorkloadFile(t.Name) && !filepath.IsAbs(t.Name) {
		t.Name = folder + string(filepath.Separator) + t.Name
	}
	if s.base, err = catalog.Standard(t.Name); err != nil {
		return s, fmt.Errorf("name: %w", err)
	}
	if s.base.Definition != "" {
		s.file = t.Name
	}
	s.base.Workers, s.base.HugePages = f.Workers, f.HugePages
	if err := t.override(&s.base.Settings); err != nil {
		return s, err
	}
	if t.MinHeap != "" {
		minimum, ok := parseHeap(t.MinHeap)
		if s.minimum = minimum.bytes; !ok || s.minimum == 0 {
			return s, fmt.Errorf(`min_heap = %.40q: give a size such as "96m"`, t.MinHeap)
		}
	}
	if s.rates = t.Rates; t.Rates == nil {
		s.rates = f.Rates
	}
	if t.Heaps == nil {
		t.Heaps = f.Heaps
	}
	for _, text := range t.Heaps {
		size, ok := parseHeap(text)
		if !ok {
			return s, fmt.Errorf(`heaps has %.40q: give a size such as "512m", or a multiple of the minimum from "1x" to "%dx"`, text, maxMultiple)
		}
		s.heaps = append(s.heaps, size)
	}
	if len(s.heaps) == 0 || len(s.rates) == 0 {
		return s, errors.New("heaps or rates is an empty list: give a value, or leave the key out")
	}
	return s, nil
}

func (t workloadTable) override(s *result.Settings) error {
	s.WarmUp = t.WarmUp
	if t.Size != nil {
		s.Size = *t.Size
	}
	if t.Mutators != nil {
		s.Mutators = *t.Mutators
	}
	if t.Seed != nil {
		s.Seed = *t.Seed
	}
	switch {
	case t.Ops != nil && t.Duration != "":
		return errors.New("duration replaces ops: give only one")
	case t.Ops != nil && *t.Ops < 1:
		return fmt.Errorf("ops = %d is out of range: use 1 to %d", *t.Ops, experiment.MaxOps)
	case t.Ops != nil:
		s.Ops = uint64(*t.Ops)
	case t.Duration != "":
		length, err := parseTime("duration", t.Duration)
		s.Ops, s.Duration = 0, result.SecondsOf(length)
		return err
	}
	return nil
}

func parseHeap(text string) (size heapSize, ok bool) {
	if number, relative := strings.CutSuffix(strings.ToLower(text), "x"); relative {
		multiple, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		return heapSize{multiple: multiple}, err == nil && 1 <= multiple && multiple <= maxMultiple
	}
	bytes, err := units.RAMInBytes(text)
	return heapSize{bytes: heap.Size(bytes)}, err == nil && bytes > 0
}

func (s subject) lacksMinimum() bool {
	return s.minimum == 0 && slices.ContainsFunc(s.heaps, func(h heapSize) bool { return h.multiple > 0 })
}

// cases returns a spec, without a collector, for each heap and rate.
func (s subject) cases() []result.Spec {
	var cases []result.Spec
	for _, h := range s.heaps {
		spec := s.base
		experiment.SetHeap(&spec.Settings, h.bytes+heap.Size(math.Ceil(h.multiple*float64(s.minimum)/float64(heap.MiB)))*heap.MiB)
		for _, spec.Rate = range s.rates {
			cases = append(cases, spec)
		}
	}
	return cases
}
