package collector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/sched"
)

// Limits of a Config.
const (
	maxWorkers    = 256
	maxStackSlots = 1 << 28
)

var (
	stackSlots = IntOption("runtime.stack-slots", 128<<10, 64, maxStackSlots,
		"The most root slots that one mutator may hold before its stack overflows")
	metadataSize = SizeOption("runtime.metadata-size", 21*heap.MiB, heap.KiB, heap.TiB,
		"The class metadata at which the first collection for it starts")
	metadataLimit = SizeOption("runtime.metadata-limit", 256*heap.MiB, heap.KiB, heap.TiB,
		"The most class metadata")
	softMilliseconds = IntOption("runtime.soft-ms-per-mib", 1000, 0, 1_000_000,
		"How long an unused soft reference is kept, for each MiB of free heap")
)

// RuntimeOptions returns the options that every design has.
func RuntimeOptions() []Setting {
	return []Setting{stackSlots, metadataSize, metadataLimit, softMilliseconds}
}

// Settings returns the design's own options and the runtime's.
func (d Design) Settings() []Setting { return slices.Concat(d.Options, RuntimeOptions()) }

// Config is how one heap is set up. Only Heap is required.
type Config struct {
	// Heap is the most memory that objects may take.
	Heap heap.Size
	// Workers is the number of collector threads, or 0 for HotSpot's choice on these cores.
	Workers int
	// Options holds values for the design's Settings, as a user would type them.
	Options map[string]string
	// Inject holds values for Faults, likewise.
	Inject map[string]string
	// WideRefs keeps references at eight bytes under a design that would compress them.
	WideRefs bool
	// HugePages asks for transparent huge pages where the system has them.
	HugePages bool
	// PreTouch commits the heap at the start, so that no pause pays for page faults.
	PreTouch bool
	// Verify, if set, builds a verifier that runs around every pause and after
	// every concurrent phase. Freed memory is then poisoned. See verify.New.
	Verify func(*Env, Inspector) Verifier
	// Scheduler, if set, places the collector's threads. Otherwise they are ordinary goroutines.
	Scheduler *sched.Scheduler
	// Sink, if set, is given every pause, concurrent phase and stall.
	Sink metrics.Sink
}

// Check reports the first thing in config that the design cannot run with.
func (d Design) Check(config Config) error {
	switch {
	case config.Heap < d.MinHeap || config.Heap > d.MaxHeap:
		return fmt.Errorf("a heap of %v is out of range: %s needs %v to %v", config.Heap, d.Name, d.MinHeap, d.MaxHeap)
	case config.Workers < 0 || config.Workers > maxWorkers:
		return fmt.Errorf("%d GC workers is out of range: use 1 to %d", config.Workers, maxWorkers)
	}
	err := cmp.Or(checkAll(config.Options, d.Settings(), d.Name+" has no option"), checkAll(config.Inject, Faults(), "there is no fault"))
	if err == nil && d.Validate != nil {
		return d.Validate(config)
	}
	return err
}

func checkAll(values map[string]string, settings []Setting, unknown string) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(settings, func(s Setting) bool { return s.Name() == name })
		if i < 0 {
			return fmt.Errorf("%s %q", unknown, name)
		}
		if err := settings[i].Check(values[name]); err != nil {
			return err
		}
	}
	return nil
}

// maxCompressedHeap is HotSpot's limit too: 32 GiB, less what keeps nil apart from the first object.
const maxCompressedHeap = 32*heap.GiB - 32*heap.MiB

// ReferenceSize returns how many bytes a reference takes in the heap under a config: 4 or 8.
func (d Design) ReferenceSize(config Config) heap.Size {
	if d.CompressedRefs && !config.WideRefs && config.Heap <= maxCompressedHeap {
		return heap.Word / 2
	}
	return heap.Word
}
