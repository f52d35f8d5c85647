// Package report groups runs into a [Grid] and says what they show, once for every form of output.
// Packages terminal and page lay that out, and package export writes runs for other tools.
//
// Invariants:
//   - Only repeats of one run are pooled. Any other difference, of a setting,
//     the build or the machine, makes a column of its own and is named in its heading.
//   - A percentile with too few samples behind it is marked.
//   - No sentence praises a collector's pauses without telling of its stalls.
//   - Text from a file is printed as text, never as terminal control, markup or a formula.
package report
