//go:build !(amd64 || arm64) || race

package heap

import "sync/atomic"

// LoadByte reads a shared byte, such as a card, with acquire ordering.
func (a Address) LoadByte() byte {
	word, shift := a.lane()
	return byte(atomic.LoadUint64(word) >> shift)
}

// StoreByte writes a shared byte, such as a card, with release ordering.
func (a Address) StoreByte(b byte) {
	word, shift := a.lane()
	for {
		old := atomic.LoadUint64(word)
		if atomic.CompareAndSwapUint64(word, old, old&^(0xff<<shift)|uint64(b)<<shift) {
			return
		}
	}
}

// lane finds a byte in its little-endian word, since Go has no byte atomics.
func (a Address) lane() (word *uint64, shift uint) {
	return a.AlignDown(Word).Word(), uint(a%8) * 8
}
