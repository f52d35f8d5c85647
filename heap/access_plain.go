//go:build amd64 && !race

package heap

import "unsafe"

// On amd64 a plain load acquires and a plain store releases, while Go's atomic
// store is a full fence that would give every barrier the cost of G1's. The
// compiler moves no access through these pointers across a store, an atomic or a call.
// It may swap or merge two loads with none between, so no protocol may rest on their order.

// PlainAccess says whether shared memory may be accessed without atomics.
const PlainAccess = true

// LoadWord reads a shared word with acquire ordering.
func (a Address) LoadWord() uint64 { return *(*uint64)(unsafe.Add(nil, a)) }

// StoreWord writes a shared word with release ordering.
func (a Address) StoreWord(word uint64) { *(*uint64)(unsafe.Add(nil, a)) = word }

// LoadHalf reads a shared half word with acquire ordering.
func (a Address) LoadHalf() uint32 { return *(*uint32)(unsafe.Add(nil, a)) }

// StoreHalf writes a shared half word with release ordering.
func (a Address) StoreHalf(half uint32) { *(*uint32)(unsafe.Add(nil, a)) = half }

// Header reads the header of the object at a with acquire ordering.
func (a Address) Header() Header { return *(*Header)(unsafe.Add(nil, a)) }

// SetHeader writes the header of the object at a with release ordering.
func (a Address) SetHeader(h Header) { *(*Header)(unsafe.Add(nil, a)) = h }

// LoadByte reads a shared byte, such as a card, with acquire ordering.
func (a Address) LoadByte() byte { return *(*byte)(unsafe.Add(nil, a)) }

// StoreByte writes a shared byte, such as a card, with release ordering.
func (a Address) StoreByte(b byte) { *(*byte)(unsafe.Add(nil, a)) = b }
