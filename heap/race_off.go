//go:build !race

package heap

import "unsafe"

const raceDetector = false

func (a Address) pointer() unsafe.Pointer { return unsafe.Add(nil, a) }

// PeekByte reads a shared byte, and orders nothing.
func (a Address) PeekByte() byte { return *(*byte)(unsafe.Add(nil, a)) }

// PokeByte writes a shared byte, and orders nothing.
func (a Address) PokeByte(b byte) { *(*byte)(unsafe.Add(nil, a)) = b }
