package mark

import (
	"slices"

	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/collector/kit/references"
	"example.com/gclab/collector/kit/steal"
	"example.com/gclab/heap"
)

const healBatch = 2 * steal.Batch

// Tracer is one worker's part of a Marker.
type Tracer struct {
	queue   *steal.Queue
	pool    *steal.Pool
	bitmap  heap.Bitmap
	limits  heap.Map[heap.Address]
	tallies heap.Map[tally]
	base    heap.Address
	alone   bool
	scanned int
	// batchesPerStep is more than one only in a pause, where nobody waits for a step to end.
	batchesPerStep int
	claimed        [steal.Batch]heap.Address

	onMarked BatchHook

	discovered *references.List

	heal     Healer
	worker   int
	unhealed int
	slots    [healBatch + steal.ChunkSize/(heap.Word/2)]heap.Slot
	scratch  [healBatch]heap.Address
	found    offsets.SlotBuffer
}

// Push greys an object, which may be nil or already marked.
func (t *Tracer) Push(object heap.Address) {
	if object != 0 {
		t.queue.Push(object)
	}
}

// Scan greys the objects that slots refer to.
func (t *Tracer) Scan(slots heap.Slots) {
	if t.heal == nil {
		t.scan(slots)
		return
	}
	for slots.First < slots.End {
		t.gather(slots.Take(steal.ChunkSize))
		t.flush()
	}
}

// scan tests the width once for a run, and not for each slot.
func (t *Tracer) scan(slots heap.Slots) {
	room, n := t.queue.Room(slots.Len()), 0
	if at, end := slots.First.Address(), slots.End.Address(); slots.First.Size() == heap.Word {
		for ; at < end; at = at.Plus(heap.Word) {
			target := heap.Pointer(at.LoadWord()).Address()
			if room[n] = target; target != 0 {
				n++
			}
		}
	} else {
		for base := t.base; at < end; at = at.Plus(heap.Word / 2) {
			words := heap.Size(at.LoadHalf())
			if room[n] = base.Plus(words * heap.Word); words != 0 {
				n++
			}
		}
	}
	t.queue.Filled(n)
}

// gather keeps the slots that are not nil for the healer. There may be a chunk of them at most.
func (t *Tracer) gather(slots heap.Slots) {
	n := t.unhealed
	for slot, size := slots.First, heap.Slot(slots.First.Size()); slot < slots.End; slot += size {
		if slot.Ref() != 0 {
			t.slots[n] = slot
			n++
		}
	}
	t.unhealed = n
}

func (t *Tracer) flush() {
	for slots := range slices.Chunk(t.slots[:t.unhealed], healBatch) {
		t.queue.PushAll(t.heal(t.worker, slots, t.scratch[:0]))
	}
	t.unhealed = 0
}

// Step does a little marking, and reports whether there was any to do. It scans each
// batch in two halves, while the next one's bits are on their way from memory.
func (t *Tracer) Step() bool {
	batch, chunk := t.queue.Take()
	if len(batch) == 0 {
		t.Scan(chunk)
		return chunk.Len() > 0
	}
	var claimed []heap.Address
	for more := t.batchesPerStep; ; batch = t.queue.Pop() {
		batch = t.belowLimits(batch)
		t.blacken(claimed[:len(claimed)/2])
		if !t.alone {
			batch = t.unmarked(batch)
		}
		t.blacken(claimed[len(claimed)/2:])
		claimed = t.claim(batch)
		if more--; more <= 0 || t.queue.Len() < steal.Batch {
			break
		}
	}
	t.blacken(claimed)
	t.flush()
	return true
}

// blacken scans objects that this tracer has claimed.
func (t *Tracer) blacken(claimed []heap.Address) {
	t.scanned += len(claimed)
	for _, object := range claimed {
		header := object.Header()
		t.tallies.At(object).add(header.SizeOf(object))
		slots := header.SlotsOf(object)
		if header.Kind() == heap.ReferenceKind && t.discovered != nil && t.discovered.Discover(heap.Reference(object)) {
			slots.First = slots.First.Next()
		}
		switch {
		case slots.Size() > steal.ChunkSize:
			t.pool.PushArray(slots)
		case t.heal != nil:
			if t.gather(slots); t.unhealed >= healBatch {
				t.flush()
			}
		case slots.First < slots.End:
			t.scan(slots)
		}
	}
	if t.onMarked != nil && len(claimed) > 0 {
		t.onMarked(t.worker, claimed)
	}
}

// belowLimits keeps the objects that need a mark, and prefetches their bits. It
// reads no object: one above its limit may have moved since it was logged.
func (t *Tracer) belowLimits(batch []heap.Address) []heap.Address {
	n := 0
	for _, object := range batch {
		if batch[n], t.scratch[n] = object, t.bitmap.Locate(object); object < *t.limits.At(object) {
			n++
		}
	}
	heap.Prefetch(t.scratch[:n])
	return batch[:n]
}

// unmarked drops the objects that are marked already. No predictor can guess which, so it has no branch.
// It then fetches the bits of the others from whichever core has them.
func (t *Tracer) unmarked(batch []heap.Address) []heap.Address {
	n := 0
	for _, object := range batch {
		if batch[n], t.scratch[n] = object, t.bitmap.Locate(object); !t.bitmap.IsSet(object) {
			n++
		}
	}
	heap.PrefetchForWrite(t.scratch[:n])
	return batch[:n]
}

// claim marks a batch, and returns and prefetches the objects that this tracer must scan.
func (t *Tracer) claim(batch []heap.Address) []heap.Address {
	n := uint(0)
	if t.alone {
		for _, object := range batch {
			if t.claimed[n%steal.Batch] = object; t.bitmap.ClaimAlone(object) {
				n++
			}
		}
		heap.PrefetchObjects(t.claimed[:n])
		return t.claimed[:n]
	}
	heap.PrefetchObjects(batch) // nearly all will be this tracer's, and the atomic operations take a while
	for _, object := range batch {
		if t.claimed[n%steal.Batch] = object; t.bitmap.Claim(object) {
			n++
		}
	}
	return t.claimed[:n]
}

func (t *Tracer) discard() {
	for {
		if batch, chunk := t.queue.Take(); len(batch) == 0 && chunk.Len() == 0 {
			return
		}
	}
}
