//go:build race

package heap

import "unsafe"

const raceDetector = true

// pointer reinterprets a. Race builds keep the arena in a Go slice, and would
// refuse arithmetic that leads into one from nil.
func (a Address) pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&a)) }

// PeekByte reads a shared byte. The detector would report a plain load.
func (a Address) PeekByte() byte { return a.LoadByte() }

// PokeByte writes a shared byte. The detector would report a plain store.
func (a Address) PokeByte(b byte) { a.StoreByte(b) }
