package experiment_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
	"example.com/gclab/experiment/sweep"
	"example.com/gclab/heap"
	"example.com/gclab/result"
)

func compressingDesign() collector.Design {
	design := g1.Design()
	design.Name, design.CompressedRefs = "compressing", true
	return design
}

func TestAResultRecordsTheWidthThatItsRunHad(t *testing.T) {
	for _, c := range []struct {
		collector string
		wide      bool
		want      heap.Size
	}{{"compressing", false, 4}, {"compressing", true, 8}, {"zgc", false, 8}} {
		s := spec(c.collector, "lru", 10, 10, 1)
		s.WideRefs = c.wide
		if r, _, err := runChild(t.Context(), t, s, nil); err != nil || r.ReferenceBytes != c.want {
			t.Errorf("%+v gave %+v, %v", c, r, err)
		}
	}
}

func planWithCompressedRefs(t *testing.T, value string) (*sweep.Plan, error) {
	path := filepath.Join(t.TempDir(), "plan.toml")
	text := `format = 1
collectors = ["compressing", "zgc"]
heaps = ["32m"]
repeat = 1
compressed_refs = ` + value + `
workload = [{name = "lru", size = 10, ops = 10}]`
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return sweep.Load(path, catalog())
}

func TestASweepResumesOnlyRunsOfTheSameWidth(t *testing.T) {
	folder := t.TempDir()
	for _, step := range []struct {
		value string
		want  []heap.Size
	}{{"true", []heap.Size{4, 8}}, {"false", []heap.Size{8}}, {"[true, false]", nil}} {
		plan, err := planWithCompressedRefs(t, step.value)
		if err != nil {
			t.Fatal(err)
		}
		s, err := plan.Open(folder, sweep.Shard{})
		if err != nil {
			t.Fatal(err)
		}
		done, _, err := s.Resume()
		if err != nil {
			t.Fatal(err)
		}
		run := func(ctx context.Context, s result.Spec) (*result.Result, error) {
			return catalog().Run(ctx, s, nil)
		}
		err = s.Run(t.Context(), run, func(result.Spec) {})
		var widths []heap.Size
		for _, r := range s.Outcomes.Runs[done:] {
			widths = append(widths, r.ReferenceBytes)
		}
		if err != nil || !slices.Equal(widths, step.want) || step.want == nil && done != 3 {
			t.Errorf("compressed_refs = %s resumed %d runs and added widths of %v, %v", step.value, done, widths, err)
		}
	}
}

func TestAPlanTakesOnlyBooleansForCompressedRefs(t *testing.T) {
	for _, value := range []string{`"false"`, "[]", "[true, 8]"} {
		if _, err := planWithCompressedRefs(t, value); err == nil || !strings.Contains(err.Error(), "compressed_refs: give true") {
			t.Errorf("%s gave %v", value, err)
		}
	}
}
