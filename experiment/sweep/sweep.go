package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/result"
)

// Sweep is a shard of a plan, and the folder that keeps its outcomes.
type Sweep struct {
	plan    *Plan
	shard   Shard
	folder  string
	pending []job
	// Outcomes holds what has been saved for this shard, now or before.
	Outcomes *result.Comparison
}

const minimumPrefix = "minimum-"

// Saves reports whether a file in a sweep's folder would be taken for one of its own.
func Saves(path string) bool {
	return filepath.Ext(path) == ".json" || IsMinimum(path)
}

var minimumName = regexp.MustCompile(`^` + minimumPrefix + `[0-9a-f-]{20,}$`)

// IsMinimum reports whether a file is a minimum heap that a sweep saved, and so holds no run.
func IsMinimum(path string) bool { return minimumName.MatchString(filepath.Base(path)) }

// Open makes the folder, if need be.
func (p *Plan) Open(folder string, shard Shard) (*Sweep, error) {
	if i := slices.IndexFunc(p.subjects, subject.lacksMinimum); i >= 0 && shard.Count > 1 {
		return nil, fmt.Errorf("workload %d: shards could each find another minimum heap: give min_heap, which the minheap command finds", i+1)
	}
	return &Sweep{plan: p, shard: shard, folder: folder, Outcomes: p.noOutcomes()}, os.MkdirAll(folder, 0o777)
}

func (p *Plan) noOutcomes() *result.Comparison {
	return &result.Comparison{Format: result.Format, Runs: []*result.Result{}, LatencyLimit: p.latencyLimit}
}

// FindMinimums finds the heaps that the plan gives multiples of, and returns them. They are
// those of its first collector and width, with default options. They are saved, so that a sweep resumes with the same heaps.
func (s *Sweep) FindMinimums(ctx context.Context, run experiment.Runner) (found []result.Spec, err error) {
	for i := range s.plan.subjects {
		subject := &s.plan.subjects[i]
		if !subject.lacksMinimum() {
			continue
		}
		first := s.plan.variants[0]
		spec := variant{collector: first.collector, wideRefs: first.wideRefs}.of(subject.base)
		if spec.Heap, err = s.minimum(ctx, spec, run); err == nil {
			subject.minimum = spec.Heap
			err = s.plan.check(*subject)
		}
		if err != nil {
			return nil, fmt.Errorf("the minimum heap of %s: %w", spec.Workload, err)
		}
		found = append(found, spec)
	}
	return found, nil
}

func (s *Sweep) minimum(ctx context.Context, spec result.Spec, run experiment.Runner) (heap.Size, error) {
	name := minimumPrefix + identity(spec)
	var found result.MinHeap
	if text, err := os.ReadFile(filepath.Join(s.folder, name)); !errors.Is(err, fs.ErrNotExist) {
		if err != nil || json.Unmarshal(text, &found) != nil || found.Heap == 0 {
			return 0, fmt.Errorf("cannot read %s: remove it to search again", filepath.Join(s.folder, name))
		}
		return found.Heap, nil
	}
	found, err := s.plan.catalog.FindMinHeap(ctx, spec, run.Within(s.plan.timeLimit))
	if err != nil {
		return 0, err
	}
	return found.Heap, save(s.folder, name, &found)
}

// Resume reads what the folder holds already, once the minimums are known. It counts the runs that are done, and those left.
func (s *Sweep) Resume() (done, left int, err error) {
	for _, j := range s.plan.jobs(s.shard) {
		switch saved, err := result.Load(filepath.Join(s.folder, j.name)); {
		case errors.Is(err, fs.ErrNotExist) || err == nil && slices.ContainsFunc(saved.Failures, s.deservesRetry):
			s.pending = append(s.pending, j)
		case err != nil:
			return 0, 0, fmt.Errorf("%w: remove the file to do its run again", err)
		default:
			s.Outcomes.Add(saved)
			done++
		}
	}
	s.Outcomes.LatencyLimit = s.plan.latencyLimit
	return done, len(s.pending), nil
}

// OfOtherBuilds counts the runs in the folder that another build made. They are kept, and not used.
func (s *Sweep) OfOtherBuilds() (runs int) {
	entries, _ := os.ReadDir(s.folder) // Open has made it
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "run-") && !strings.Contains(name, "-"+experiment.ThisBuild().Identity()+"-") {
			runs++
		}
	}
	return runs
}

// deservesRetry is true of a failure that may not be the run's own, and of a time limit that has since changed.
func (s *Sweep) deservesRetry(f *result.Failure) bool {
	return f.Kind == result.OtherFailure || f.Kind == result.TimedOut && f.Message != experiment.TimeOut(s.plan.timeLimit).Message
}

// Run does the runs that are left, and saves each as it ends. An interrupted one is dropped, to be done again.
// It calls begin before each.
func (s *Sweep) Run(ctx context.Context, run experiment.Runner, begin func(result.Spec)) error {
	for _, j := range s.pending {
		begin(j.spec)
		outcome := s.plan.noOutcomes()
		switch measured, err := run.Within(s.plan.timeLimit)(ctx, j.spec); {
		case err != nil && ctx.Err() != nil || errors.Is(err, experiment.ErrInterrupted):
			s.Outcomes.Partial = true
			return experiment.ErrInterrupted
		case errors.Is(err, experiment.ErrRebuilt):
			s.Outcomes.Partial = true
			return err
		case err != nil:
			failure := experiment.NewFailure(j.spec, err)
			failure.Expected = failure.Kind.Exhausted()
			outcome.Failures = append(outcome.Failures, failure)
		case j.control:
			outcome.Controls = append(outcome.Controls, measured)
		default:
			outcome.Runs = append(outcome.Runs, measured)
		}
		s.Outcomes.Add(outcome)
		if err := save(s.folder, j.name, outcome); err != nil {
			return err
		}
	}
	return nil
}

func save[T result.Comparison | result.MinHeap](folder, name string, value *T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(folder, name), text, 0o666, renameio.WithTempDir(folder))
}
