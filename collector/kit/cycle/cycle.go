// Package cycle is the goroutine that runs a concurrent collector's cycles, and
// the requests that mutators and pauses make of it.
//
// Invariant: a request is answered by a cycle that starts after it was made.
package cycle

import (
	"cmp"
	"sync"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/mutator"
)

// Request is what has been asked of one cycle. If nothing has, its Cause is empty.
type Request struct {
	Cause     string
	ClearSoft bool
}

// Config describes a Driver.
type Config struct {
	// Name is that of its thread.
	Name string
	// Wake, if set, is a signal that the collector raises to have CollectIfDue called.
	Wake collector.Signal
	// Interval, unless zero, is the longest between two calls.
	Interval time.Duration
	// CollectIfDue runs a cycle if one has been asked for, or if its own rules say
	// so. It reports whether it should be called again without waiting.
	CollectIfDue func(w *collector.Worker, asked Request) (again bool)
}

// Driver runs one cycle at a time.
type Driver struct {
	wake collector.Signal

	mu   sync.Mutex
	next Request
	// nextEnded is closed when the cycle that takes next ends. Running is that of a requested cycle in progress, or nil.
	nextEnded, running chan struct{}
}

// Start starts a driver, whose goroutine begins once the collector has been built.
func Start(env *collector.Env, config Config) *Driver {
	d := &Driver{wake: config.Wake, nextEnded: make(chan struct{})}
	if d.wake == nil {
		d.wake = collector.NewSignal()
	}
	env.Go(config.Name, func(w *collector.Worker) {
		var ticks <-chan time.Time
		if config.Interval > 0 {
			ticker := time.NewTicker(config.Interval)
			defer ticker.Stop()
			ticks = ticker.C
		}
		for again := false; ; d.finish() {
			if !again {
				w.AwaitOr(d.wake, ticks)
			}
			again = config.CollectIfDue(w, d.take())
		}
	})
	return d
}

// Wake has the driver consider a cycle.
func (d *Driver) Wake() { d.wake.Raise() }

// Ask returns a channel that is closed at the end of a cycle that has yet to start. A pause may call it.
func (d *Driver) Ask(c mutator.Collection) <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.next.Cause == "" {
		d.next.Cause = cmp.Or(c.Cause, collector.AllocationFailure) // an empty one would be no request
	}
	d.next.ClearSoft = d.next.ClearSoft || c.LastResort
	d.Wake()
	return d.nextEnded
}

// Pending reports whether a cycle has been asked for and has yet to start.
func (d *Driver) Pending() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.next.Cause != ""
}

// Busy reports whether a cycle that was asked for has yet to end. The channel is
// closed when that one does or, if there is none, the next that is asked for.
func (d *Driver) Busy() (ended <-chan struct{}, busy bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.running != nil {
		return d.running, true
	}
	return d.nextEnded, d.next.Cause != ""
}

func (d *Driver) take() (asked Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if asked, d.next = d.next, (Request{}); asked.Cause != "" {
		d.running, d.nextEnded = d.nextEnded, make(chan struct{})
	}
	return asked
}

func (d *Driver) finish() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.running != nil {
		close(d.running)
		d.running = nil
	}
}
