package zgc

import (
	"math/bits"
	"runtime"
	stdatomic "sync/atomic"

	"go.uber.org/atomic"

	"example.com/gclab/heap"
)

// An entry packs an object's word index in its page under its new word index in
// the arena, plus one so that zero can mean empty.
const (
	fromBits = 22
	fromMask = 1<<fromBits - 1
)

// forwarding says where the objects of one page have gone, and who may read the page.
//
// The table is an open hash table. A thread copies an object and then inserts
// the entry by compare-and-swap, so whoever finds an entry sees a whole copy,
// and of several copies exactly one is ever used.
type forwarding struct {
	entries     []uint64
	shift       uint8
	start, base heap.Address
	page        *page
	// age is what the copies will have, and promotes whether that makes them old.
	age      age
	promotes bool

	// users counts who is reading the page, starting with the one who will relocate it:
	//
	//	n > 0   open: a copier may retain the page
	//	n < 0   closed: the claimant has it alone once -n has fallen to 1
	//	0       done, for good
	users   atomic.Int32
	claimed atomic.Bool
	done    chan struct{}
}

// tableSize is a power of two, with at least two slots for each object. A page
// of the smallest objects needs twice its own size.
func tableSize(objects int) int { return max(8, 1<<bits.Len(uint(2*objects-1))) }

func (f *forwarding) init(p *page, next age, entries []uint64, base heap.Address) {
	f.entries, f.shift = entries, uint8(64-bits.TrailingZeros(uint(len(entries))))
	f.start, f.base, f.page = p.Start, base, p
	f.age, f.promotes = next, next.generation() != p.age.generation()
	f.users.Store(1)
	f.done = make(chan struct{})
}

// home returns an object's key and first slot. Objects of the same 128 bytes get
// neighbouring slots, which saves cache misses when they are visited together.
func (f *forwarding) home(object heap.Address) (key uint64, slot int) {
	key = uint64(object.Since(f.start) / heap.Word)
	return key, int((key/16*0x9E3779B97F4A7C15)>>(f.shift&63)+key%16/4) & (len(f.entries) - 1)
}

func (f *forwarding) locate(object heap.Address) heap.Address {
	_, slot := f.home(object)
	return heap.AddressOf(&f.entries[slot])
}

func (f *forwarding) target(entry uint64) heap.Address {
	return f.base.Plus(heap.Size(entry>>fromBits-1) * heap.Word)
}

// find returns where an object has gone, or zero if it has not.
func (f *forwarding) find(object heap.Address) heap.Address {
	for key, slot := f.home(object); ; slot = (slot + 1) & (len(f.entries) - 1) {
		entry := stdatomic.LoadUint64(&f.entries[slot])
		if entry == 0 {
			return 0
		}
		if entry&fromMask == key {
			return f.target(entry)
		}
	}
}

// insert offers a copy of an object, and returns the copy that counts.
func (f *forwarding) insert(object, duplicate heap.Address) heap.Address {
	key, slot := f.home(object)
	offer := uint64(duplicate.Since(f.base)/heap.Word+1)<<fromBits | key
	for {
		switch entry := stdatomic.LoadUint64(&f.entries[slot]); {
		case entry == 0:
			if stdatomic.CompareAndSwapUint64(&f.entries[slot], 0, offer) {
				return duplicate
			}
		case entry&fromMask == key:
			return f.target(entry)
		default:
			slot = (slot + 1) & (len(f.entries) - 1)
		}
	}
}

// retain keeps the page as it is until release. It fails once the page is closed.
//
//	copier            claimant
//	retain            close: negate users
//	read the object   wait for -1
//	release           overwrite or free the page
//
// Both begin with a compare-and-swap of users. If the copier's is first, the
// claimant waits for its release; otherwise the copier reads nothing.
func (f *forwarding) retain() bool {
	for {
		n := f.users.Load()
		if n <= 0 || f.users.CompareAndSwap(n, n+1) {
			return n > 0
		}
	}
}

func (f *forwarding) release() {
	for {
		n, step := f.users.Load(), int32(-1)
		if n < 0 {
			step = 1
		}
		if f.users.CompareAndSwap(n, n+step) {
			return
		}
	}
}

// close is for the page's claimant. It lets no new copier in, and waits for
// those inside, each of which has one object left to copy.
func (f *forwarding) close() {
	for n := f.users.Load(); n > 0 && !f.users.CompareAndSwap(n, -n); {
		n = f.users.Load()
	}
	for f.users.Load() != -1 {
		runtime.Gosched()
	}
}

// finish announces that every object has its entry.
func (f *forwarding) finish() {
	f.users.Store(0)
	close(f.done)
}
