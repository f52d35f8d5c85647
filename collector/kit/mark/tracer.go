package mark

import (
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
	alone   bool
	scanned int

	discovered *references.List

	heal     Healer
	worker   int
	unhealed int
	slots    [healBatch]heap.Slot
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
	t.scan(slots)
	t.flush()
}

func (t *Tracer) scan(slots heap.Slots) {
	if t.heal == nil {
		room, n := t.queue.Room(slots.Len()), 0
		for slot := slots.First; slot < slots.End; slot = slot.Next() {
			if room[n] = slot.Target(); room[n] != 0 {
				n++
			}
		}
		t.queue.Filled(n)
		return
	}
	for slot := slots.First; slot < slots.End; slot = slot.Next() {
		if slot.Target() != 0 {
			t.slots[t.unhealed] = slot
			if t.unhealed++; t.unhealed == healBatch {
				t.flush()
			}
		}
	}
}

func (t *Tracer) flush() {
	if t.unhealed > 0 {
		t.queue.PushAll(t.heal(t.worker, t.slots[:t.unhealed], t.scratch[:0]))
		t.unhealed = 0
	}
}

// Step does one batch of marking, and reports whether there was any to do.
func (t *Tracer) Step() bool {
	batch, chunk := t.queue.Take()
	if len(batch) == 0 {
		t.Scan(chunk)
		return chunk.Len() > 0
	}
	claimed := t.claim(batch)
	heap.Prefetch(claimed)
	t.scanned += len(claimed)
	for _, object := range claimed {
		header := object.Header()
		t.tallies.At(object).add(header.SizeOf(object))
		slots := header.SlotsOf(object)
		if header.Kind() == heap.ReferenceKind && t.discovered != nil && t.discovered.Discover(heap.Reference(object)) {
			slots.First = slots.First.Next()
		}
		if slots.Size() > steal.ChunkSize {
			t.pool.PushArray(slots)
		} else if slots.First < slots.End {
			t.scan(slots)
		}
	}
	t.flush()
	return true
}

// claim marks a batch, and keeps the objects that this tracer must scan. It
// reads no object: one above its limit may have moved since it was logged.
func (t *Tracer) claim(batch []heap.Address) []heap.Address {
	n := 0
	for _, object := range batch {
		batch[n], t.scratch[n] = object, t.bitmap.Locate(object)
		if object < *t.limits.At(object) {
			n++
		}
	}
	heap.Prefetch(t.scratch[:n])
	batch, n = batch[:n], 0
	if t.alone {
		for _, object := range batch {
			if batch[n] = object; t.bitmap.ClaimAlone(object) {
				n++
			}
		}
		return batch[:n]
	}
	for _, object := range batch {
		if batch[n] = object; t.bitmap.Claim(object) {
			n++
		}
	}
	return batch[:n]
}

func (t *Tracer) discard() {
	for {
		if batch, chunk := t.queue.Take(); len(batch) == 0 && chunk.Len() == 0 {
			return
		}
	}
}
