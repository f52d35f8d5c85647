package cli

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/atomic"

	"example.com/gclab/experiment"
	"example.com/gclab/report/page"
	"example.com/gclab/result"
)

// refreshSeconds is how often a browser asks for the page again.
const refreshSeconds = "3"

// currentReport serves the page of the latest turns. Drawing takes a core from
// the run under way, so it is done only on request, and once for each turn at most.
type currentReport struct {
	specs []result.Spec
	// ended is the turns so far. Only the goroutine that runs them uses it.
	ended *result.Comparison
	html  atomic.Pointer[func() ([]byte, error)]
}

func (p *currentReport) start(specs []result.Spec) {
	p.specs, p.ended = specs, &result.Comparison{}
	p.publish(specs[0])
}

func (p *currentReport) show(c *result.Comparison) { p.ended = c }

// announcing returns a runner that brings the page up to date before each turn.
func (p *currentReport) announcing(run experiment.Runner) experiment.Runner {
	return func(ctx context.Context, spec result.Spec) (*result.Result, error) {
		p.publish(spec)
		return run(ctx, spec)
	}
}

func (p *currentReport) publish(running result.Spec) {
	c := p.ended
	status := fmt.Sprintf("Now running: %s, %s. Updated %s.", running.Collector, loopOf(running), time.Now().Format(time.DateTime+" MST"))
	var missing []string
	for _, spec := range p.specs {
		if !slices.ContainsFunc(c.Runs, func(r *result.Result) bool { return r.Collector == spec.Collector }) &&
			!slices.ContainsFunc(c.Failures, func(f *result.Failure) bool { return f.Collector == spec.Collector }) {
			missing = append(missing, spec.Collector)
		}
	}
	if len(missing) > 0 {
		status += " Still to come: " + strings.Join(missing, ", ") + "."
	}
	p.html.Store(new(sync.OnceValues(func() ([]byte, error) { return page.LiveHTML(c, status) })))
}

func (p *currentReport) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	html, err := (*p.html.Load())()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Refresh", refreshSeconds)
	_, _ = w.Write(html) // a reader that has left needs no answer
}
