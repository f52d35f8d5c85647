package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"example.com/gclab/experiment/sweep"
	"example.com/gclab/report/words"
)

// footprint is what a command reads or writes, beside its exports.
type footprint struct {
	// inputs are files, or folders of results.
	inputs []string
	// folder is a sweep's, which is all its own.
	folder string
	// collectors are those whose names a run's placeholder can stand for.
	collectors []string
}

// fileID is equal for all names of one file, even one that does not exist yet.
type fileID struct {
	device, inode uint64
	path          string
}

func idOf(path string) fileID {
	if info, err := os.Stat(path); err == nil {
		return idOfExisting(info)
	}
	return fileID{path: filepath.Join(realFolder(target(path)), filepath.Base(target(path)))}
}

func idOfExisting(info os.FileInfo) fileID {
	stat := info.Sys().(*syscall.Stat_t)
	return fileID{device: uint64(stat.Dev), inode: stat.Ino} //nolint:unconvert // it is narrower on macOS
}

func realFolder(path string) string {
	folder, _ := filepath.Split(path)
	folder, _ = filepath.Abs(target(folder + ".")) // it fails only with no working directory, as then does the write
	return target(folder)
}

// isIn reports whether a path is a folder or lies anywhere under it.
func isIn(path, folder string) bool {
	for id := idOf(folder); idOf(path) != id; {
		parent := realFolder(target(path))
		if parent == path {
			return false
		}
		path = parent
	}
	return true
}

func filesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // what is not a folder has none
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}

// reserved describes each file that no export may be.
func (f footprint) reserved() map[fileID]string {
	files := map[fileID]string{}
	for name, stream := range map[string]*os.File{"standard output": os.Stdout, "standard error": os.Stderr} {
		if info, err := stream.Stat(); err == nil && info.Mode().IsRegular() {
			files[idOfExisting(info)] = "the file that " + name + " goes to"
		}
	}
	if self, err := os.Executable(); err == nil {
		files[idOf(self)] = "this program"
	}
	for _, input := range append(slices.Clone(f.inputs), f.folder) {
		for _, path := range append(filesIn(input), input) {
			if path != "" && (path == input || sweep.Saves(path)) {
				files[idOf(path)] = "the input " + path
			}
		}
	}
	return files
}

// checkOverlap refuses an export that is a file which the command also reads, or writes otherwise.
func (e *exports) checkOverlap(f footprint) error {
	given := slices.DeleteFunc(e.given(), func(d destination) bool { return d.value == os.DevNull })
	named := slices.Clone(f.inputs)
	for _, d := range given {
		named = append(named, target(d.value))
	}
	reserved, writers := f.reserved(), map[fileID]destination{}
	for _, d := range given {
		for _, path := range e.filesOf(d, f.collectors, named) {
			id := idOf(path)
			if path == standardOutput {
				id = fileID{path: path}
			}
			if other, taken := writers[id]; taken && other != d {
				return fmt.Errorf("--%s and --%s would both write %s", other.flag, d.flag, path)
			}
			if writers[id] = d; path == standardOutput {
				continue
			}
			if what, taken := reserved[id]; taken {
				return fmt.Errorf("--%s would overwrite %s", d.flag, what)
			}
			if err := f.checkFolders(d, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f footprint) checkFolders(d destination, path string) error {
	if f.folder != "" && isIn(path, f.folder) {
		return fmt.Errorf("--%s would write in %s, which holds the sweep's runs: choose another place", d.flag, f.folder)
	}
	for _, input := range f.inputs {
		if sweep.Saves(path) && idOf(realFolder(target(path))) == idOf(input) {
			return fmt.Errorf("--%s would add %s to the results that are read from %s: choose another place", d.flag, path, input)
		}
	}
	return nil
}

// filesOf returns the files that an export may write. Of the many that a folder or a placeholder
// stands for, it gives those that could be another's: the existing ones, and any like one of the named.
func (e *exports) filesOf(d destination, collectors, named []string) []string {
	folder, pattern := filepath.Split(d.value)
	var files []string
	var form *regexp.Regexp
	switch {
	case d == e.charts:
		folder, files, form = d.value+"/", []string{d.value}, regexp.MustCompile(`^[a-z0-9_-]+\.(svg|pdf)$`)
	case strings.Contains(pattern, runPlaceholder) && slices.ContainsFunc(e.streams, func(s streamFlag) bool { return s.destination == d }):
		var names []string
		for _, collector := range collectors {
			names = append(names, words.FileName(collector))
			// Two patterns that ever meet do so by then, as %r1 and %r do at the eleventh run.
			for run := 1; run <= 11; run++ {
				files = append(files, strings.ReplaceAll(d.value, runPlaceholder, runName(collector, run)))
			}
		}
		form = regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), runPlaceholder, "("+strings.Join(names, "|")+`)-[1-9]\d*`) + "$")
	default:
		return []string{d.value}
	}
	for _, path := range append(filesIn(folder+"."), named...) {
		if name := filepath.Base(path); form.MatchString(name) {
			files = append(files, folder+name)
		}
	}
	return files
}

// runName is what takes the place of [runPlaceholder].
func runName(collector string, run int) string {
	return words.FileName(collector) + "-" + strconv.Itoa(run)
}
