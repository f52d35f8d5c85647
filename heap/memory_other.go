//go:build !linux

package heap

func adviseHugePages(Span) {}

// discard maps the span afresh, since on macOS MADV_DONTNEED frees nothing.
func discard(s Span) { mapAt(s.Start, s.Size()) }
