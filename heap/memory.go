package heap

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the alignment that lets the kernel back a mapping with huge pages.
const hugePage = 2 * MiB

// Memory owns every mapping of one heap, side tables included. Mappings are
// address space only until they are touched.
//
// Collectors reserve while they are being built, so a refused reservation
// panics with an error, which the code that builds them returns.
type Memory struct {
	// HugePages asks for transparent huge pages where the system has them.
	HugePages bool
	// PreTouch commits arenas and their side tables as they are reserved.
	PreTouch bool

	// Narrow asks for references of four bytes. There can then be one arena, smaller than a Window.
	Narrow bool

	// base is the start of that arena's window.
	base Address
	// cold is complete before any mutator starts.
	cold []coldArena

	mu       sync.Mutex
	mappings [][]byte
	slices   [][]byte // what stands in for mappings in race builds
}

// Close returns all memory to the system.
func (m *Memory) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var err error
	for _, mapping := range m.mappings {
		err = errors.Join(err, unmap(mapping))
	}
	m.mappings, m.slices = nil, nil
	return err
}

// mapAt maps zeroed memory in place of whatever is at an address, or for 0 anywhere.
func mapAt(at Address, size Size) []byte {
	flags := 0
	if at != 0 {
		flags |= unix.MAP_FIXED
	}
	return mapWith(at, size, flags)
}

func mapWith(at Address, size Size, flags int) []byte {
	start, err := unix.MmapPtr(-1, 0, at.pointer(), uintptr(size), unix.PROT_READ|unix.PROT_WRITE, flags|unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		panic(fmt.Errorf("reserving %v of address space: %w", size, err))
	}
	return unsafe.Slice((*byte)(start), size)
}

func unmap(mapping []byte) error {
	return unix.MunmapPtr(unsafe.Pointer(&mapping[0]), uintptr(len(mapping)))
}

func (m *Memory) mmap(size Size) []byte { return m.own(mapAt(0, size)) }

func (m *Memory) own(mapping []byte) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.mappings = append(m.mappings, mapping)
	return mapping
}

// reserve returns zeroed memory that goroutines share.
func (m *Memory) reserve(size, alignment Size) Span {
	var raw []byte
	if raceDetector {
		// The detector sees neither accesses to mapped memory nor its atomics.
		raw = make([]byte, size+alignment)
		m.mu.Lock()
		m.slices = append(m.slices, raw)
		m.mu.Unlock()
	} else {
		alignment = max(alignment, hugePage)
		raw = m.mmap(size + alignment)
	}
	return SpanOf(AddressOf(&raw[0]).AlignUp(alignment), size)
}

// prepare readies the first busy bytes of s for heavy use.
func (m *Memory) prepare(s Span, busy Size) {
	if raceDetector {
		return
	}
	if m.HugePages {
		adviseHugePages(s)
	}
	if m.PreTouch {
		for a, step := s.Start, Size(os.Getpagesize()); a < s.Start.Plus(busy); a = a.Plus(step) {
			*a.Word() = 0
		}
	}
}

// Uncommit gives the memory behind s back to the system. Its content is then undefined.
func (m *Memory) Uncommit(s Span) {
	if !raceDetector {
		discard(s)
	}
}

// AddressOf returns the address of a value that is not on a goroutine's stack.
func AddressOf[T any](value *T) Address { return Address(uintptr(unsafe.Pointer(value))) }

// NewTable reserves a zeroed slice that is committed as it is used. T must hold no Go pointers.
func NewTable[T any](m *Memory, length int) []T {
	var element T
	span := m.reserve(Size(length)*Size(unsafe.Sizeof(element)), Word)
	return unsafe.Slice((*T)(span.Start.pointer()), length)
}
