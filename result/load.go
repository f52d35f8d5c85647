package result

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/gclab/heap"
)

// MaxFileSize bounds a result file. It holds about three million events.
const MaxFileSize = 1 * heap.GiB

// Load reads saved results and comparisons as one comparison. A folder stands
// for the files that a sweep saved in it, and a run that is in several files counts once.
func Load(paths ...string) (*Comparison, error) {
	all := &Comparison{Format: Format, Runs: []*Result{}}
	seen := map[fileContent]bool{}
	for _, path := range paths {
		files, swept, err := filesOf(path)
		if err != nil {
			return nil, err
		}
		first := len(all.Runs)
		for _, file := range loadEach(files) {
			if file.err != nil {
				return nil, file.err
			}
			if seen[file.content] {
				file.Failures = nil
			}
			seen[file.content] = true
			all.Add(file.Comparison)
		}
		if swept {
			slices.SortStableFunc(all.Runs[first:], func(a, b *Result) int { return a.Started.Compare(b.Started) })
		}
	}
	all.DropCopies()
	return all, nil
}

// fileContent tells a copy of a file, by which alone a copy of a failure can be known.
type fileContent struct {
	sum [sha256.Size]byte
	// name is set if the file holds no run: a sweep's repeats that failed differ in nothing else.
	name string
}

// loaded is what a file held, or why it was refused.
type loaded struct {
	*Comparison
	content fileContent
	err     error
}

// loadEach reads files on every core, and keeps their order.
func loadEach(paths []string) []loaded {
	files := make([]loaded, len(paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		readers.Go(func() error {
			files[i] = loadFile(path)
			return nil
		})
	}
	_ = readers.Wait() // each file keeps its own error
	return files
}

func loadFile(path string) loaded {
	text, err := readText(path)
	if err != nil {
		return loaded{err: err}
	}
	c, err := parse(text)
	if err != nil {
		return loaded{err: fmt.Errorf("%s: %w", path, err)}
	}
	content := fileContent{sum: sha256.Sum256(text)}
	if len(c.Runs) == 0 {
		content.name = filepath.Base(path)
	}
	return loaded{Comparison: c, content: content}
}

func filesOf(path string) (files []string, isFolder bool, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, false, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder holds no results", path)
	}
	return files, true, err
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s: a result file may be %v at most", path, MaxFileSize)
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > int64(MaxFileSize) {
		return nil, tooLarge
	}
	limited := &io.LimitedReader{R: file, N: int64(MaxFileSize) + 1} // a pipe has no size
	text := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = text.ReadFrom(transform.NewReader(bufio.NewReaderSize(limited, 64<<10), unicode.BOMOverride(transform.Nop)))
	if limited.N == 0 {
		return nil, tooLarge
	}
	return text.Bytes(), err
}
