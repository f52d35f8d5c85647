package cli

import (
	"os"

	"golang.org/x/sys/unix"

	"example.com/gclab/heap"
)

// threadStack is ample, since Go runs only its scheduler on the stacks that the C library makes.
const threadStack = 512 * heap.KiB

// restartIfAddressesAreLimited starts the program afresh under ulimit -v, which clusters set. Go's networking
// links glibc, which reserves 72 MiB of addresses for each thread unless it is told otherwise at the very start.
func restartIfAddressesAreLimited() {
	const arenas = "MALLOC_ARENA_MAX"
	var addresses, stack unix.Rlimit
	self, err := os.Executable()
	if err != nil || os.Getenv(arenas) != "" || unix.Getrlimit(unix.RLIMIT_AS, &addresses) != nil || addresses.Cur == unix.RLIM_INFINITY {
		return
	}
	if unix.Getrlimit(unix.RLIMIT_STACK, &stack) == nil {
		stack.Cur = min(stack.Cur, uint64(threadStack))
		_ = unix.Setrlimit(unix.RLIMIT_STACK, &stack) // lowering a limit is always allowed
	}
	_ = unix.Exec(self, os.Args, append(os.Environ(), arenas+"=1")) // if it fails, the limit may be high enough as it is
}
