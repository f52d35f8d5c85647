// Package custom makes a workload of a TOML file that describes a program's use of memory.
//
// Each mutator has a long-lived graph, which its operations read and rewire. They also
// allocate objects, which die with the operation or wait in a table for a later one to
// replace them. Tables start full, so the timed part begins in the steady state.
//
// The checksum depends on neither the collector nor timing: every choice comes from the
// mutator's own generator, and each shared object is immutable and is read exactly once.
package custom

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/gclab/tomlfile"
)

// newestFormat is the newest version of the file that this package reads.
const newestFormat = 1

// Definition is a workload file, with its defaults filled in. As JSON it has the same keys,
// and is all that another process needs to make the same workload.
type Definition struct {
	Format  int    `toml:"format" json:"format"`
	Name    string `toml:"name" json:"name"`
	Summary string `toml:"summary" json:"summary"`
	// Ops and Mutators are a run's defaults.
	Ops      int `toml:"ops" json:"ops"`
	Mutators int `toml:"mutators" json:"mutators"`
	// LiveSet is each mutator's long-lived graph.
	LiveSet      Size    `toml:"live_set" json:"live_set"`
	ObjectsPerOp float64 `toml:"objects_per_op" json:"objects_per_op"`
	ReadsPerOp   float64 `toml:"reads_per_op" json:"reads_per_op"`
	WritesPerOp  float64 `toml:"writes_per_op" json:"writes_per_op"`
	// PointerShare is the share of objects that hold references. The others hold data.
	PointerShare float64 `toml:"pointer_share" json:"pointer_share"`
	// NonEscaping is the share of objects that are scalar-replaced, and never allocated.
	NonEscaping float64     `toml:"non_escaping" json:"non_escaping"`
	Sizes       []SizeClass `toml:"size" json:"size"`
	Lifetimes   []Lifetime  `toml:"lifetime" json:"lifetime"`
	Humongous   *Humongous  `toml:"humongous" json:"humongous,omitempty"`
	Burst       *Burst      `toml:"burst" json:"burst,omitempty"`
}

// SizeClass is a share of the objects, of one size or spread evenly over a range.
type SizeClass struct {
	Share float64 `toml:"share" json:"share"`
	Bytes Size    `toml:"bytes" json:"bytes"`
	UpTo  Size    `toml:"up_to" json:"up_to,omitempty"`
}

// Lifetime is a share of the objects, and how long they live.
type Lifetime struct {
	Share float64 `toml:"share" json:"share"`
	// Ops is the mean lifetime in operations. With 0, objects die in the one that made them.
	Ops int `toml:"ops" json:"ops"`
	// Fixed makes objects die in order of age, and not at random.
	Fixed bool `toml:"fixed" json:"fixed,omitempty"`
	// Shared puts them in one table for all mutators, whose operations then all count towards Ops.
	Shared  bool `toml:"shared" json:"shared,omitempty"`
	Forever bool `toml:"forever" json:"forever,omitempty"`
}

func (l Lifetime) temporary() bool { return l.Ops == 0 && !l.Forever }

// Humongous is large arrays of data, allocated beside the other objects.
type Humongous struct {
	// Share is of all the bytes allocated.
	Share float64 `toml:"share" json:"share"`
	Bytes Size    `toml:"bytes" json:"bytes"`
	// Live is how many of the latest each mutator keeps.
	Live int `toml:"live" json:"live"`
}

// Burst makes the last Ops operations in each Every do Factor times the work.
type Burst struct {
	Every  int     `toml:"every" json:"every"`
	Ops    int     `toml:"ops" json:"ops"`
	Factor float64 `toml:"factor" json:"factor"`
}

// Size is a number of bytes as the user wrote it: 48, "64k" or "1.5MiB".
type Size string

// UnmarshalText lets a size be a bare number. It is checked later, where its key is known.
func (s *Size) UnmarshalText(text []byte) error {
	*s = Size(text)
	return nil
}

// Load reads and checks a workload file.
func Load(path string) (*Definition, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(path, file)
}

func read(path string, file io.Reader) (*Definition, error) {
	d := &Definition{
		Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Summary: "A workload from a file",
		Ops: 1_000_000, Mutators: 1, PointerShare: 0.5,
	}
	err := tomlfile.Decode(file, newestFormat, d)
	if err == nil {
		err = d.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}
