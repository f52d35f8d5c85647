package gclab

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/gclab/"

// layers lists the packages from the bottom up. A name covers its subfolders,
// unless a longer name does. Each collector is in the layer "design".
var layers = [][]string{
	{"heap", "stats", "tomlfile"},
	{"sched"},
	{"metrics"},
	{"result"},
	{"barrier"},
	{"mutator"},
	{"collector"},
	{"collector/kit"},
	{"collector/verify"},
	{"design"},
	{"workload"},
	{"experiment", "collector/collectortest"},
	{"report", "jvmlog"},
	{"cli"},
	{"cmd", "benchmarks", "deploy"},
}

// place returns the layer of a package, and the group within it whose members may import each other.
func place(path string) (layer int, group string) {
	for name := path; ; name = name[:strings.LastIndex(name, "/")] {
		if name == "collector" && path != name {
			return slices.IndexFunc(layers, func(names []string) bool { return names[0] == "design" }), path
		}
		if layer = slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) }); layer >= 0 || !strings.Contains(name, "/") {
			return layer, name
		}
	}
}

func isRenderer(path string) bool {
	return slices.Contains([]string{"report/terminal", "report/page", "report/export"}, path)
}

func TestPackagesImportOnlyFromLowerLayers(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer, inside := strings.CutPrefix(paths[0], module)
		layer, group := place(importer)
		if inside && layer < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, path := range paths[1:] {
			if isRenderer(strings.TrimPrefix(path, module)) && group == "report" {
				t.Errorf("%s imports the renderer %s", importer, path)
			}
			if strings.Contains(path, "prometheus/") && importer != "metrics/prom" {
				t.Errorf("%s imports %s, which only metrics/prom may know", importer, path)
			}
			imported, inside := strings.CutPrefix(path, module)
			if !inside {
				continue
			}
			theirLayer, theirGroup := place(imported)
			if theirLayer >= layer && theirGroup != group || group == "workload" && strings.HasPrefix(imported, "collector") {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}

func TestReadingAndReportingNeedNoEngine(t *testing.T) {
	engine := []string{"sched", "barrier", "mutator", "collector", "workload", "experiment"}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./result", "./jvmlog", "./report/...").Output()
	if err != nil || !strings.Contains(string(listing), module+"result\n") {
		t.Fatalf("%v:\n%s", err, listing)
	}
	for path := range strings.FieldsSeq(string(listing)) {
		name, inside := strings.CutPrefix(path, module)
		if folder, _, _ := strings.Cut(name, "/"); inside && slices.Contains(engine, folder) {
			t.Errorf("they depend on %s", name)
		}
	}
}
