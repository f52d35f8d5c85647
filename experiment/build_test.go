package experiment

import (
	"runtime/debug"
	"testing"

	"example.com/gclab/result"
)

func TestOnlyPinnedSourcesMakeOneBuildInAnyFolder(t *testing.T) {
	build := func(folder string, change func(*debug.BuildInfo)) result.Build {
		info := &debug.BuildInfo{
			GoVersion: "go1.26", Deps: []*debug.Module{{Path: "library", Version: "v1.0.0", Sum: "h1:a"}},
			Settings: []debug.BuildSetting{{Key: "-pgo", Value: folder + "/default.pgo"}, {Key: "vcs.revision", Value: "abc"}, {Key: "vcs.modified", Value: "false"}},
		}
		change(info)
		b := describeBuild(info)
		b.Digest = folder
		return b
	}
	unchanged := func(*debug.BuildInfo) {}
	if build("/here", unchanged).Identity() != build("/there", unchanged).Identity() {
		t.Error("shards built from one commit would not merge")
	}
	for name, change := range map[string]func(*debug.BuildInfo){
		"an edit":               func(i *debug.BuildInfo) { i.Settings[2].Value = "true" },
		"no Git":                func(i *debug.BuildInfo) { i.Settings = i.Settings[:1] },
		"a library in a folder": func(i *debug.BuildInfo) { i.Deps[0].Replace = &debug.Module{Path: "../library"} },
	} {
		if build("/here", change).Identity() == build("/there", change).Identity() {
			t.Errorf("with %s, two executables count as one", name)
		}
	}
	flagged := build("/here", func(i *debug.BuildInfo) {
		i.Settings = append(i.Settings, debug.BuildSetting{Key: "-gcflags", Value: "-N"})
	})
	if flagged.Identity() == build("/here", unchanged).Identity() || ThisBuild().Digest == "" {
		t.Errorf("other flags count as the same build, or this one has no digest: %+v", ThisBuild())
	}
}
