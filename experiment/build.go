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
)

// Build identifies the program that made a result.
type Build struct {
	Go       string `json:"go"`
	Module   string `json:"module,omitempty"`
	Version  string `json:"version,omitempty"`
	Revision string `json:"revision,omitempty"`
	// Modified says that the checkout had changes beyond Revision.
	Modified bool   `json:"modified,omitempty"`
	Tags     string `json:"tags,omitempty"`
	Race     bool   `json:"race,omitempty"`
	// Digest is of the executable, so it differs whenever the code does.
	Digest string `json:"digest,omitempty"`
	// Source is a digest of what the executable was built from and how, if versions pin all of that.
	// Unlike Digest, it does not depend on the folder in which it was built.
	Source string `json:"source,omitempty"`
}

// Identity is equal for builds whose runs may be pooled.
func (b Build) Identity() string { return cmp.Or(b.Source, b.Digest) }

// ThisBuild describes the running program.
func ThisBuild() Build { return thisBuild() }

var thisBuild = sync.OnceValue(func() Build {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{GoVersion: runtime.Version()}
	}
	b := describeBuild(info)
	b.Digest = executableDigest()
	return b
})

func describeBuild(info *debug.BuildInfo) Build {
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
	b := Build{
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
