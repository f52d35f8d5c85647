package heap

import (
	"slices"
	"unsafe"
)

// NewScratch is NewTable for memory that goroutines never synchronise through,
// which may therefore be huge even in race builds.
func NewScratch[T any](m *Memory, length int) []T {
	var element T
	raw := m.mmap(Size(length) * Size(unsafe.Sizeof(element)))
	return unsafe.Slice((*T)(unsafe.Pointer(&raw[0])), length)
}

const (
	// firstListSize is small, since each worker has several lists and address space may be limited.
	firstListSize = 512 * KiB
	listGrowth    = 8
)

// NewList returns an empty slice outside Go's heap, for [Grow] and [Append].
func NewList[T any](m *Memory) []T {
	var element T
	return NewScratch[T](m, int(firstListSize/Size(unsafe.Sizeof(element))))[:0]
}

// Grow is [slices.Grow] for a list, whose old memory it gives up. It allocates nothing on Go's heap.
func Grow[T any](m *Memory, list []T, more int) []T {
	if len(list)+more <= cap(list) {
		return list
	}
	length := max(len(list)+more, listGrowth*cap(list))
	mapping := mapAt(0, Size(length)*Size(unsafe.Sizeof(list[0])))
	grown := unsafe.Slice((*T)(unsafe.Pointer(&mapping[0])), length)[:len(list)]
	copy(grown, list)
	m.replace(AddressOf(unsafe.SliceData(list)), mapping)
	return grown
}

// Append is append for a list.
func Append[T any](m *Memory, list []T, element T) []T {
	if len(list) == cap(list) {
		list = Grow(m, list, 1)
	}
	return append(list, element)
}

func (m *Memory) replace(start Address, with []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.mappings, func(mapping []byte) bool { return AddressOf(&mapping[0]) == start })
	_ = unmap(m.mappings[i]) // a refusal only costs address space
	m.mappings[i] = with
}
