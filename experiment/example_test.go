package experiment_test

import (
	"context"
	"fmt"
	"log"

	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/result"
	"example.com/gclab/workload"
)

func ExampleCatalog_Run() {
	catalog := experiment.Catalog{Collectors: []collector.Design{g1.Design()}, Workloads: workload.All()}
	settings := experiment.NewSettings(workload.Params{Size: 2000, Ops: 50_000, Mutators: 1, Seed: 1}, 16*heap.MiB)

	measured, err := catalog.Run(context.Background(), result.Spec{Collector: "g1", Workload: "ring", Settings: settings}, nil)
	if err != nil {
		log.Fatal(err)
	}
	// Times, such as measured.Pauses.P99, differ from run to run. The checksum does not.
	fmt.Println(measured.Operations, measured.Checksum, measured.Pauses.Count > 0)
	// Output: 50000 b1eda0c310a354a6 true
}

// The collectors take turns, first in a closed loop and then in an open one.
// These runs share a process; for careful timing, [experiment.Process] gives each its own.
func ExampleCompare() {
	catalog := experiment.Catalog{Collectors: []collector.Design{g1.Design(), zgc.Design()}, Workloads: workload.All()}
	settings := experiment.NewSettings(workload.Params{Size: 100, Ops: 1000, Mutators: 1, Seed: 1}, 32*heap.MiB)
	plan := experiment.Plan{Repeat: 1, Specs: []result.Spec{
		{Collector: "g1", Workload: "lru", Settings: settings},
		{Collector: "zgc", Workload: "lru", Settings: settings},
	}}

	comparison := experiment.Compare(context.Background(), plan, func(ctx context.Context, spec result.Spec) (*result.Result, error) {
		return catalog.Run(ctx, spec, nil)
	})
	if err := comparison.Err(); err != nil {
		log.Fatal(err)
	}
	for _, run := range comparison.Runs {
		fmt.Println(run.Collector, "has latencies:", run.Latency != nil)
	}
	// Output:
	// g1 has latencies: false
	// zgc has latencies: false
	// g1 has latencies: true
	// zgc has latencies: true
}
