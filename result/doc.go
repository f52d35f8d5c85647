// Package result is what a run or a JVM's log leaves, and its file. It needs no engine.
//
// A [Spec] describes one run, and a [Result] holds what it measured. A [Comparison]
// is a set of runs, [Load] reads saved ones back, and a [Pool] takes repeats together.
//
// Invariants:
//   - A result covers the timed part only. What was not measured is absent.
//   - Its events are on the run's own clock, whose zero time is the start of the timed part.
//   - Pauses, stalls and concurrent time are never added together.
//   - Repeats are pooled as samples. Percentiles are never averaged.
//   - Memory follows the events and runs. A pool copies no event, and a saved histogram stays packed.
package result
