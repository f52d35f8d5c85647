package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gclab/experiment"
	"example.com/gclab/metrics/prom"
	"example.com/gclab/result"
)

// observedRunner is [experiment.Catalog.RunAlone] or [experiment.Process.Run].
type observedRunner func(context.Context, result.Spec, result.Observer) (*result.Result, error)

func (run observedRunner) unobserved(ctx context.Context, spec result.Spec) (*result.Result, error) {
	return run(ctx, spec, nil)
}

// live is what every command that does runs has: their description, and all that follows them as they go.
type live struct {
	catalog experiment.Catalog
	spec    *specFlags
	exports *exports
	address *optional[string]
	// page, if set, is served beside the metrics.
	page http.Handler
}

func addLiveFlags(flags *pflag.FlagSet, catalog experiment.Catalog) *live {
	return &live{
		catalog: catalog, spec: addSpecFlags(flags), exports: addExportFlags(flags),
		address: add(flags, "listen", textValue("ADDRESS", "an address such as "+defaultAddress),
			"serve /metrics for Prometheus on this address, such as "+defaultAddress),
	}
}

// plan returns a checked plan, and a runner that gives each run a process.
func (l *live) plan(cmd *cobra.Command, collectors string, repeat int) (experiment.Plan, observedRunner, error) {
	specs, err := l.spec.specs(l.catalog, collectorNames(l.catalog, collectors))
	plan := experiment.Plan{Specs: specs, Repeat: repeat}
	if err := cmp.Or(err, plan.Check(l.catalog), l.exports.check(l.spec.footprint(specs))); err != nil {
		return plan, nil, inputError{err}
	}
	run, err := inChildren(cmd)
	return plan, run, err
}

// follow calls body with a runner for the specs whose runs reach the metrics and the streams.
func (l *live) follow(cmd *cobra.Command, specs []result.Spec, run observedRunner, body func(experiment.Runner) error) (err error) {
	series := map[string]*prom.Series{}
	if l.address.given {
		exporter := prom.NewExporter()
		for _, spec := range specs {
			series[spec.Collector] = exporter.Add(subjectOf(l.catalog, spec))
		}
		server, refused := exporter.Listen(cmd.Context(), l.address.value, l.page)
		if refused != nil {
			return inputError{fmt.Errorf("cannot serve metrics: %w", refused)}
		}
		defer func() { err = errors.Join(err, server.Close()) }()
		if cmd.PrintErrln("Serving metrics at", server.URL); l.page != nil {
			cmd.PrintErrln("Serving the report at", server.Root)
		}
	}
	streams := l.exports.startStreams(cmd)
	err = body(func(ctx context.Context, spec result.Spec) (measured *result.Result, err error) {
		observers, end := streams.observe(spec, l.catalog.ReferenceSize(spec))
		defer end()
		if s := series[spec.Collector]; s != nil {
			m := &meter{series: s, open: spec.Rate > 0}
			defer func() { m.end(err) }()
			observers = append(observers, m)
		}
		if len(observers) == 0 {
			return run(ctx, spec, nil)
		}
		return run(ctx, spec, observers)
	})
	return errors.Join(err, streams.close())
}
