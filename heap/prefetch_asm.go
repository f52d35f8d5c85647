//go:build amd64 || arm64

package heap

// Prefetch starts loading the cache line at each address, valid or not. One
// call for a whole batch lets the misses overlap, which is what makes tracing fast.
//
//go:noescape
func Prefetch(addresses []Address)

// PrefetchObjects is Prefetch for the first four words at each address, which may straddle two lines.
//
//go:noescape
func PrefetchObjects(addresses []Address)

// PrefetchForWrite is Prefetch for lines that another core may have, and that are about to be written.
//
//go:noescape
func PrefetchForWrite(addresses []Address)

// PrefetchAround is Prefetch for the memory from before each address to after it.
//
//go:noescape
func PrefetchAround(addresses []Address, before, after Size)
