package heap

import "golang.org/x/sys/unix"

func adviseHugePages(s Span) {
	_ = unix.Madvise(s.Bytes(), unix.MADV_HUGEPAGE) // refused by kernels that have none
}

func discard(s Span) {
	_ = unix.Madvise(s.Bytes(), unix.MADV_DONTNEED) // a refusal only costs resident memory
}
