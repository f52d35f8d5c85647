// Package experiment runs workloads under collectors.
//
// A [result.Spec] describes one run. [Catalog.Run] does it in this process and
// [Process.Run] in a fresh one; either gives a [result.Result]. [Compare]
// interleaves the runs of several collectors.
//
// A run has three parts, and every mutator ends one before any begins the next:
//
//  1. Set-up builds the live set.
//  2. The timed part does operations, in a closed or an open loop.
//  3. The finish reads the live set back for the checksum.
//
// Invariant: no mutator waits for a [result.Observer].
package experiment
