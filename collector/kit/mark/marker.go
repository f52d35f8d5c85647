package mark

import (
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/barrier"
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// Healer stands between the marker and the slots that it scans, for a collector
// whose pointers may be stale. It repairs a batch of slots as one worker, and appends to
// targets the objects among them that need marking.
type Healer func(worker int, slots []heap.Slot, targets []heap.Address) []heap.Address

// BatchHook is told of the objects that one worker has just marked, while they are in
// its cache. It hears of each object once, and must neither keep nor change the slice.
type BatchHook func(worker int, objects []heap.Address)

// Config describes a Marker.
type Config struct {
	Arena   heap.Arena
	Marks   *Marks
	Workers int
	// Inbox, if set, is where mutators log objects to be marked.
	Inbox *barrier.Queue
	// Heal, if set, is given every non-nil slot.
	Heal Healer
	// OnMarked, if set, is given every marked object.
	OnMarked BatchHook
	// Copying, if set, allows [Marker.BeginCopying]. It does not go with Heal.
	Copying *Copying
	// References, if set, discovers references. Otherwise they are all strong.
	References *references.Processor
	// Shared says that others set bits while this marker runs.
	Shared bool
	// AfterFirstBatch, if set, is a breakpoint that worker 0 passes then.
	AfterFirstBatch collector.Point
}

const batchesPerPausedStep = 16

// Marker is a team of tracers, one for each worker.
type Marker struct {
	marks           *Marks
	references      *references.Processor
	pool            *steal.Pool
	tracers         []*Tracer
	copiers         []*copier
	copying         bool
	abandoned       atomic.Bool
	afterFirstBatch collector.Point
	drain           func(*collector.Worker)
}

// NewMarker returns a marker with nothing to do.
func NewMarker(config Config) *Marker {
	m := &Marker{
		marks: config.Marks, references: config.References, afterFirstBatch: config.AfterFirstBatch,
		pool: steal.NewPool(config.Arena, config.Workers, config.Inbox),
	}
	for i := range config.Workers {
		m.tracers = append(m.tracers, &Tracer{
			queue:    m.pool.Queue(i),
			pool:     m.pool,
			bitmap:   config.Marks.Bitmap,
			limits:   config.Marks.limits,
			tallies:  config.Marks.tallies[i],
			alone:    config.Workers == 1 && !config.Shared,
			base:     config.Arena.Memory.Format().Base,
			onMarked: config.OnMarked,
			heal:     config.Heal,
			worker:   i,
		})
		if config.References != nil {
			m.tracers[i].discovered = config.References.List(i)
		}
		if config.Copying != nil {
			m.copiers = append(m.copiers, newCopier(config, i))
		}
	}
	m.drain = m.drainAs
	return m
}

// Tracer returns the tracer of the worker with the given index.
func (m *Marker) Tracer(worker int) *Tracer { return m.tracers[worker] }

// PushRoots greys every root. It is for pauses, with no stack stale.
func (m *Marker) PushRoots(world *mutator.World) {
	t := m.tracers[0]
	for _, stopped := range world.Stopped() {
		for i, root := range stopped.Stack().Roots {
			if m.copying {
				root = m.copiers[0].evacuate(root)
				stopped.Stack().SetRoot(i, root)
			}
			t.Push(root)
		}
	}
	for piece := range world.Roots().Pieces {
		t.Scan(piece)
	}
}

// Drain returns a task that marks until nothing is grey. Every worker must run
// it, and each run needs its own call of Drain.
func (m *Marker) Drain() func(*collector.Worker) {
	m.pool.Begin()
	return m.drain
}

func (m *Marker) drainAs(w *collector.Worker) {
	t := m.tracers[w.Index]
	if w.InPause() {
		t.batchesPerStep = batchesPerPausedStep
		defer func() { t.batchesPerStep = 1 }()
	}
	if w.Index == 0 && m.afterFirstBatch != (collector.Point{}) {
		if !m.abandoned.Load() {
			t.Step()
		}
		w.Breakpoint(m.afterFirstBatch)
	}
	for {
		w.Yield()
		if m.abandoned.Load() {
			t.discard()
		} else if t.Step() {
			continue
		}
		if m.pool.Finished(w) {
			return
		}
	}
}

// DrainUntil marks on the calling goroutine alone, while no worker is running.
// It reports whether it finished before the deadline. The zero time sets none.
func (m *Marker) DrainUntil(deadline time.Time) bool {
	for more := true; more; {
		more = m.tracers[0].Step() && (deadline.IsZero() || time.Now().Before(deadline))
	}
	return m.pool.Empty()
}

// Scanned returns how many objects the marker has ever made black. No worker may be running.
func (m *Marker) Scanned() (objects int) {
	for _, t := range m.tracers {
		objects += t.scanned
	}
	return objects
}

// Shrink gives back memory that marking needed for its queues, once nothing is grey.
func (m *Marker) Shrink() { m.pool.Shrink() }

// Abandon makes the workers drop their work unread. It is for pauses.
func (m *Marker) Abandon() { m.abandoned.Store(true) }

// Reset drops any work and undoes Abandon. No worker may be running.
func (m *Marker) Reset() {
	m.pool.Discard()
	m.abandoned.Store(false)
}

// MarkAll marks from scratch all that is reachable, processes references, and
// returns the live size. Every object lies in s, which is whole granules. It is for pauses.
func (m *Marker) MarkAll(p *collector.Pause, world *mutator.World, s heap.Span, clearSoft bool) heap.Size {
	m.marks.Clear(s)
	m.marks.SetLimit(s, s.End)
	if m.references != nil {
		m.references.Begin(clearSoft)
	}
	m.PushRoots(world)
	p.Using(len(m.tracers), m.Drain())
	if m.references != nil {
		m.ProcessReferences()
	}
	live, _ := m.marks.Marked(s)
	return live
}
