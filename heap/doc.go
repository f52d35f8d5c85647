// Package heap is the simulated address space: raw memory outside Go's own
// collector, the layout of objects in it, and side tables that describe it.
//
// Four types keep apart what would otherwise all be integers. An [Address] is
// where an object is. A [Slot] is a place that holds a reference, in four bytes or
// in eight. A [Pointer] is what a collector reads from one: an address with a
// [Colour]. A [Ref] is what a program reads from one.
//
// Invariants:
//   - Objects are 8-byte aligned and begin with one [Header].
//   - An object's reference slots are contiguous, and its header (with the
//     length, for an array) gives their range and its size, so tracing never
//     looks up a class.
//   - Zeroed memory parses as a run of one-word fillers.
//
// Nothing here runs a barrier. Programs use package mutator instead.
package heap
