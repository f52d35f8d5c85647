package result

// GoCollector is the work of Go's own collector, which manages the testbed and not its heap.
type GoCollector struct {
	Cycles int64 `json:"cycles"`
	// Paused is how long it stopped the whole process.
	Paused Seconds `json:"paused_seconds"`
}

// Since returns the work that came after an earlier reading.
func (g GoCollector) Since(earlier GoCollector) GoCollector {
	return GoCollector{g.Cycles - earlier.Cycles, g.Paused - earlier.Paused}
}

func (g GoCollector) plus(other GoCollector) GoCollector {
	return GoCollector{g.Cycles + other.Cycles, g.Paused + other.Paused}
}
