// Package export writes runs in the formats of other tools. [CSV] and [Benchmarks] take finished runs.
// A [Stream] follows them as they go: a HotSpot GC log, a trace for Perfetto or an HdrHistogram log.
//
// Invariants of a stream:
//   - Every write is of whole lines, so a reader that follows the file sees no half of one.
//   - Write errors are the writer's to keep and report. A run goes on without its log.
package export
