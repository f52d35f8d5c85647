package experiment

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"example.com/gclab/result"
)

// ThisBuild describes the running program.
func ThisBuild() result.Build { return thisBuild() }

var thisBuild = sync.OnceValue(func() result.Build {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{GoVersion: runtime.Version()}
	}
	b := describeBuild(info)
	b.Digest = executableDigest()
	return b
})

func describeBuild(info *debug.BuildInfo) result.Build {
	settings, recipe := map[string]string{}, *info
	recipe.Settings = nil
	for _, setting := range info.Settings {
		if settings[setting.Key] = setting.Value; setting.Key == "-pgo" {
			setting.Value = filepath.Base(setting.Value)
		}
		if !strings.HasPrefix(setting.Key, "CGO_") { // whether a machine has a C compiler changes only networking
			recipe.Settings = append(recipe.Settings, setting)
		}
	}
	b := result.Build{
		Go: info.GoVersion, Module: info.Main.Path, Version: info.Main.Version,
		Revision: settings["vcs.revision"], Modified: settings["vcs.modified"] == "true",
		Tags: settings["-tags"], Race: settings["-race"] == "true",
	}
	// A module in a folder, by a replace directive or a workspace, has no sum.
	unpinned := slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return cmp.Or(m.Replace, m).Sum == "" })
	if !unpinned && (info.Main.Sum != "" || b.Revision != "" && !b.Modified) {
		recipe.Main.Version = "" // it follows the tags that a clone happens to have
		b.Source = fmt.Sprintf("%.10x", sha256.Sum256([]byte(recipe.String())))
	}
	return b
}

// RunningExecutable is this program on Linux, even once a rebuild has replaced its file.
const RunningExecutable = "/proc/self/exe"

func executableDigest() string {
	path := RunningExecutable
	if runtime.GOOS != "linux" {
		path, _ = os.Executable() // if that fails, so does opening it
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%.10x", sum.Sum(nil))
}
