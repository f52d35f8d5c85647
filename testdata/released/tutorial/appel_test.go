package main

import (
	"strings"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/g1"
	"example.com/gclab/experiment"
	"example.com/gclab/heap"
	"example.com/gclab/workload"
)

func TestConformance(t *testing.T) { collectortest.Run(t, appelDesign()) }

func runMailboxes(t *testing.T, design collector.Design, settings experiment.Settings) (*experiment.Result, error) {
	catalog := experiment.Catalog{Collectors: []collector.Design{design}, Workloads: []workload.Workload{mailboxes()}}
	settings.Size, settings.Ops, settings.Mutators = 2000, 20_000, 2
	return catalog.Run(t.Context(), experiment.Spec{Collector: design.Name, Workload: "mailboxes", Settings: settings}, nil)
}

func TestMailboxesGiveG1sChecksum(t *testing.T) {
	want, err := runMailboxes(t, g1.Design(), experiment.Settings{Heap: 16 * heap.MiB})
	if err != nil {
		t.Fatal(err)
	}
	got, err := runMailboxes(t, appelDesign(), experiment.Settings{Heap: 2 * heap.MiB, Verify: true})
	if err != nil {
		t.Fatal(err)
	}
	if got.Checksum != want.Checksum || got.Counters["young_collections"] == 0 || got.Counters["full_collections"] == 0 {
		t.Errorf("checksum %s, want %s after young and full collections; counters: %v", got.Checksum, want.Checksum, got.Counters)
	}
}

func TestVerifierCatchesAMissingBarrier(t *testing.T) {
	faults := map[string]string{"skip-barrier": "card"}
	_, err := runMailboxes(t, appelDesign(), experiment.Settings{Heap: 2 * heap.MiB, Verify: true, Inject: faults})
	if experiment.KindOf(err) != experiment.Corruption || !strings.Contains(err.Error(), "was not logged") {
		t.Errorf("got %v, want a slot that was not logged", err)
	}
}
