package sched

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// coreFolders holds a folder that describes each core. A lock on that tells other runs that the
// core is in use: any user can take one, it needs no file of ours, and it ends with its process.
type coreFolders string

const systemFolders coreFolders = "/sys/devices/system/cpu"

const siblingsFile = "topology/thread_siblings_list"

func (f coreFolders) of(core Core) string { return fmt.Sprintf("%s/cpu%d", f, core) }

type claims []*os.File

func (c claims) release() {
	for _, folder := range c {
		folder.Close()
	}
}

// claim chooses count of the allowed cores, and claims them if so many are free. If not, the free ones come first.
func (f coreFolders) claim(allowed []Core, count int) (chosen []Core, held claims, err error) {
	var taken []Core
	candidates := f.preferred(allowed, count)
	// Giving up early leaves the rest to a run that started at the same moment.
	for ; len(chosen) < count && len(chosen)+len(candidates) >= count && err == nil; candidates = candidates[1:] {
		var folder *os.File
		if folder, err = f.lock(candidates[0]); folder != nil {
			chosen, held = append(chosen, candidates[0]), append(held, folder)
		} else {
			taken = append(taken, candidates[0])
		}
	}
	if len(held) < count {
		held.release()
		return slices.Concat(chosen, candidates, taken)[:count], nil, err
	}
	return chosen, held, nil
}

// lock returns nil if another run holds the core.
func (f coreFolders) lock(core Core) (*os.File, error) {
	folder, err := os.Open(f.of(core))
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		return folder, nil
	}
	folder.Close()
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, nil
	}
	return nil, err
}

// preferred orders the cores for a run that needs count of them.
func (f coreFolders) preferred(allowed []Core, count int) []Core {
	// Runs in different containers cannot see each other's locks, so each starts where the kernel put it.
	start := 0
	if count < len(allowed) {
		start = max(0, slices.Index(allowed, currentCore()))
	}
	var first, siblings []Core
	for _, core := range slices.Concat(allowed[start:], allowed[:start]) {
		if f.isSecondThread(core) {
			siblings = append(siblings, core)
		} else {
			first = append(first, core)
		}
	}
	return append(first, siblings...)
}

// isSecondThread reports whether a core is a further hardware thread of another, whose speed it takes from.
func (f coreFolders) isSecondThread(core Core) bool {
	list, _ := os.ReadFile(filepath.Join(f.of(core), siblingsFile)) // such as 0,32 or 0-1
	numbers := strings.FieldsFunc(string(list), func(r rune) bool { return r < '0' || r > '9' })
	return len(numbers) > 0 && numbers[0] != strconv.Itoa(int(core))
}
