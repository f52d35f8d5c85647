package collectortest

import (
	"slices"

	"example.com/gclab/collector"
	"example.com/gclab/metrics"
)

// expectDeclared checks that the design lists the name of every pause so far,
// and the cause of every collection. Metrics make their series from those lists.
func (h *Heap) expectDeclared() {
	h.T.Helper()
	causes := append(h.Design.AllCauses(), collector.Injected)
	for _, e := range slices.Concat(h.Events(metrics.Pause), h.Events(metrics.Concurrent)) {
		switch {
		case e.Kind == metrics.Pause && !slices.Contains(h.Design.Pauses, e.Name):
			h.T.Errorf("Design.Pauses does not list %q", e.Name)
			return
		case !slices.Contains(causes, e.Cause):
			h.T.Errorf("Design.Causes does not list %q, the cause of %q", e.Cause, e.Name)
			return
		}
	}
}
