package collector

import (
	"slices"
	"sync"
)

// Point names a place in a concurrent cycle where a test can hold the collector.
type Point struct{ when, phase string }

// Before is the point at which a concurrent phase is about to start.
func Before(phase string) Point { return Point{"before", phase} }

// During is a point, chosen by the collector, at which a phase has done some of its work.
func During(phase string) Point { return Point{"during", phase} }

// After is the point at which a concurrent phase has just ended.
func After(phase string) Point { return Point{"after", phase} }

// Points returns the points before, during and after the design's phases, in order.
func (d Design) Points() (points []Point) {
	for _, phase := range d.Phases {
		points = append(points, Before(phase))
		if slices.Contains(d.BreakpointsDuring, phase) {
			points = append(points, During(phase))
		}
		points = append(points, After(phase))
	}
	return points
}

// Marking is the phase that every concurrent design has.
const Marking = "Concurrent Mark"

func (p Point) String() string { return p.when + " " + p.phase }

// Breakpoint holds one collector thread at a point, once. Mutators and pauses carry on meanwhile.
type Breakpoint struct {
	reached, released chan struct{}
}

// Reached is closed when a thread is being held.
func (b *Breakpoint) Reached() <-chan struct{} { return b.reached }

// Release lets the thread go on, or pass if it has yet to arrive. Call it once.
func (b *Breakpoint) Release() { close(b.released) }

type breakpoints struct {
	mu  sync.Mutex
	set map[Point]*Breakpoint
}

// HoldAt sets a breakpoint for the next thread that comes to the point.
func (r *Runtime) HoldAt(point Point) *Breakpoint {
	b := &Breakpoint{reached: make(chan struct{}), released: make(chan struct{})}
	all := &r.env.breakpoints
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.set == nil {
		all.set = map[Point]*Breakpoint{}
	}
	all.set[point] = b
	return b
}

// Breakpoint waits if a test has asked to hold the collector at this point.
func (w *Worker) Breakpoint(point Point) {
	all := &w.env.breakpoints
	all.mu.Lock()
	b := all.set[point]
	delete(all.set, point)
	all.mu.Unlock()
	if b != nil {
		close(b.reached)
		w.Await(b.released)
	}
}
