//go:build !race

package mutator_test

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

func TestTheNextHugePageIsFirstTouchedInASafeRegion(t *testing.T) {
	run(t, func(b *bump, m *mutator.Mutator) {
		next := b.free.Start.Plus(2 * heap.MiB)
		resident := func() bool {
			var flags byte
			if _, _, err := unix.Syscall(unix.SYS_MINCORE, uintptr(next), uintptr(os.Getpagesize()), uintptr(unsafe.Pointer(&flags))); err != 0 {
				t.Fatal(err)
			}
			return flags&1 != 0
		}
		before := resident()
		for range 100 {
			allocate(m, heap.KiB)
		}
		if before || !resident() || m.Waits().Blocked == 0 {
			t.Errorf("resident before: %t, and after: %t; %v in safe regions", before, resident(), m.Waits().Blocked)
		}
	})
}
