package gclab

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/experiment"
	"example.com/gclab/experiment/sweep"
	"example.com/gclab/report/page"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

// released holds what the first release saved and read. Its files are never written again.
const released = "testdata/released/"

// document is any JSON, since the test must see keys that today's types may have lost.
type document = map[string]any

func decoded(t *testing.T, text []byte, err error) (d document) {
	t.Helper()
	if err != nil || json.Unmarshal(text, &d) != nil {
		t.Fatalf("%v: %.100s", err, text)
	}
	return d
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	alone, _ := filepath.Glob(released + "*.json")
	swept, _ := filepath.Glob(released + "sweep/*.json")
	if len(alone) == 0 || len(swept) == 0 {
		t.Fatal("the fixtures are missing")
	}
	for _, path := range append(alone, swept...) {
		c, err := result.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(path)
		saved := decoded(t, text, err)
		if text, err = json.Marshal(c); saved["runs"] == nil {
			text, err = json.Marshal(c.Runs[0])
		}
		if !reflect.DeepEqual(decoded(t, text, err), saved) {
			t.Errorf("%s does not come back as it was saved", path)
		}
		for _, r := range c.Runs {
			if r.Log == nil && r.ReferenceSize() != 8 || r.Log != nil && r.ReferenceSize() != 0 {
				t.Errorf("%s has references of %d bytes", path, r.ReferenceSize())
			}
		}
		if _, err := page.HTML(c); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	if c, err := result.Load(released + "sweep"); err != nil || len(c.Runs)+len(c.Failures)+len(c.Controls) != len(swept) {
		t.Errorf("the folder of %d files gave %+v, %v", len(swept), c, err)
	}
}

func TestAReleasedPlanAndWorkloadKeepTheirMeaning(t *testing.T) {
	catalog := experiment.Catalog{Collectors: []collector.Design{g1.Design(), zgc.Design()}, Workloads: workload.All()}
	if _, err := sweep.Load(released+"plan.toml", catalog); err != nil {
		t.Error(err)
	}
	saved, err := result.Load(released + "result.json")
	if err != nil {
		t.Fatal(err)
	}
	then := saved.Runs[0]
	spec, err := catalog.Standard(released + "workload.toml")
	if err != nil {
		t.Fatal(err)
	}
	spec.Collector, spec.Settings, spec.Verify = then.Collector, then.Settings, false
	if now, err := catalog.Run(t.Context(), spec, nil); err != nil || now.Checksum != then.Checksum || now.Edition() != then.Edition() {
		t.Errorf("it gave %+v, %v, where the release gave the checksum %s", now, err, then.Checksum)
	}
}
