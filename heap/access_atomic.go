//go:build !amd64 || race

package heap

import "sync/atomic"

// Weaker processors, and the race detector, get real atomics.

// PlainAccess says whether shared memory may be accessed without atomics.
const PlainAccess = false

// LoadWord reads a shared word with acquire ordering.
func (a Address) LoadWord() uint64 { return atomic.LoadUint64((*uint64)(a.pointer())) }

// StoreWord writes a shared word with release ordering.
func (a Address) StoreWord(word uint64) { atomic.StoreUint64((*uint64)(a.pointer()), word) }

// LoadHalf reads a shared half word with acquire ordering.
func (a Address) LoadHalf() uint32 { return atomic.LoadUint32((*uint32)(a.pointer())) }

// StoreHalf writes a shared half word with release ordering.
func (a Address) StoreHalf(half uint32) { atomic.StoreUint32((*uint32)(a.pointer()), half) }

// Header reads the header of the object at a with acquire ordering.
func (a Address) Header() Header { return Header(atomic.LoadUint64((*uint64)(a.pointer()))) }

// SetHeader writes the header of the object at a with release ordering.
func (a Address) SetHeader(h Header) { atomic.StoreUint64((*uint64)(a.pointer()), uint64(h)) }
