// Package experiment runs workloads under collectors and keeps what it measures.
//
// A [Spec] describes one run. [Catalog.Run] does it in this process and
// [Process.Run] in a fresh one; either gives a [Result]. [Compare] interleaves
// the runs of several collectors, and [Load] reads saved results back.
//
// A run has three parts, and every mutator ends one before any begins the next:
//
//  1. Set-up builds the live set.
//  2. The timed part does operations, in a closed or an open loop.
//  3. The finish reads the live set back for the checksum.
//
// Invariants:
//   - A result covers the timed part only. What was not measured is absent.
//   - Pauses, stalls and concurrent time are never added together.
//   - Repeats are pooled as samples. Percentiles are never averaged.
//   - Memory follows the events and runs. A pool copies no event, and a saved histogram stays packed.
//   - No mutator waits for an [Observer].
package experiment
