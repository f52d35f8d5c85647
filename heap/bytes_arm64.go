//go:build !race

package heap

// LoadByte reads a shared byte, such as a card, with acquire ordering.
func (a Address) LoadByte() byte { return loadAcquire(a) }

// StoreByte writes a shared byte, such as a card, with release ordering.
func (a Address) StoreByte(b byte) { storeRelease(a, b) }

func loadAcquire(a Address) byte

func storeRelease(a Address, b byte)
