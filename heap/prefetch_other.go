//go:build !amd64 && !arm64

package heap

// Prefetch is only a hint, and does nothing on this processor.
func Prefetch([]Address) {}

// PrefetchAround does nothing either.
func PrefetchAround([]Address, Size, Size) {}

// PrefetchObjects does nothing here.
func PrefetchObjects([]Address) {}

// PrefetchForWrite does nothing here.
func PrefetchForWrite([]Address) {}
