package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/pflag"
	"golang.org/x/sys/unix"
)

// standardOutput is the name by which an export goes there, in place of the report.
const standardOutput = "-"

// destination is a flag that names a file to write.
type destination struct {
	flag string
	*optional[string]
}

func addDestination(flags *pflag.FlagSet, name, usage string) destination {
	return destination{name, add(flags, name, textValue("FILE", "a file's name"), usage)}
}

// target follows links, even to a file that does not exist yet, so that saving replaces the file and not the link to it.
func target(path string) string {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = folder + next
		}
		path = next
	}
	return path
}

// probe finds out now, touching no existing file, whether save will work later.
func probe(path string) error {
	file := target(path)
	switch existing, err := os.Lstat(file); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return cannotWrite(path, err)
	case !existing.Mode().IsRegular():
		return cannotWrite(path, errors.New("it is not a regular file"))
	default:
		// A rename would replace even a read-only file.
		if err := unix.Access(file, unix.W_OK); err != nil {
			return cannotWrite(path, err)
		}
	}
	pending, err := renameio.NewPendingFile(file, beside(file))
	if err != nil {
		return cannotWrite(path, err)
	}
	return pending.Cleanup()
}

// probeStream is probe for what is written in place, and so may be a pipe or a device.
func probeStream(path string) error {
	if existing, err := os.Stat(path); err == nil && !existing.IsDir() {
		return cannotWrite(path, unix.Access(path, unix.W_OK))
	}
	return probe(path)
}

// save replaces a file whole, or not at all.
func save(path string, content []byte) error {
	return cannotWrite(path, renameio.WriteFile(target(path), content, 0o666, beside(target(path))))
}

func beside(path string) renameio.Option { return renameio.WithTempDir(filepath.Dir(path)) }

// cannotWrite names the user's file, where the system's error names a temporary one.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
