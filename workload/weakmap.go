package workload

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// weakMap is a hash table with weak keys, found by identity, beside the array
// that holds the current keys. An entry is a weak reference whose tag is its
// key's hash, attached to a node with the value and, on the left, the next entry.
type weakMap[P mutator.Path] struct {
	m mutator.Fast[P]
	nodeClass
	attachment           heap.RefField
	hash                 heap.WordField
	size                 int
	keys, buckets, queue mutator.Local
}

func (w *weakMap[P]) init(m mutator.Fast[P], node nodeClass, size int, random *Random) {
	w.m, w.nodeClass, w.size = m, node, size
	w.attachment, w.hash = m.ReferenceFields()
	w.keys, w.buckets = m.Hold(m.NewRefArray(size)), m.Hold(m.NewRefArray(size))
	w.queue = m.Hold(m.NewReferenceQueue())
	for slot := range size {
		w.replaceKey(slot, random.Next())
	}
}

// replaceKey drops a key, whose entry stays until the collector has noticed.
func (w *weakMap[P]) replaceKey(slot int, value uint64) uint64 {
	m := w.m
	w.expunge()
	defer m.Leave(m.Enter())
	link := m.Hold(m.New(w.class))
	m.SetWord(m.Get(link), w.value, value)
	key := m.New(w.class)
	m.StoreElement(m.Get(w.keys), slot, key)
	hash := m.IdentityHash(key)
	entry := m.NewReference(heap.Weak, key, m.Get(w.queue))
	m.SetWord(entry, w.hash, uint64(hash))
	m.Store(entry, w.attachment, m.Get(link))
	buckets, bucket := m.Get(w.buckets), int(hash)%w.size
	m.Store(m.Get(link), w.left, m.LoadElement(buckets, bucket))
	m.StoreElement(buckets, bucket, entry)
	return value
}

func (w *weakMap[P]) next(entry mutator.Ref) mutator.Ref {
	return w.m.Load(w.m.Load(entry, w.attachment), w.left)
}

func (w *weakMap[P]) lookUp(slot int) uint64 {
	m := w.m
	key := m.LoadElement(m.Get(w.keys), slot)
	hash := m.IdentityHash(key)
	entry := m.LoadElement(m.Get(w.buckets), int(hash)%w.size)
	for entry != mutator.Nil && (m.Word(entry, w.hash) != uint64(hash) || m.Referent(entry) != key) {
		entry = w.next(entry)
	}
	check(m.Plain(), entry != mutator.Nil, "the weak map lost a key that is strongly reachable")
	return m.Word(m.Load(entry, w.attachment), w.value)
}

// expunge unlinks the entries whose keys have died.
func (w *weakMap[P]) expunge() {
	for m := w.m; ; m.Poll() {
		dead := m.PollQueue(m.Get(w.queue))
		if dead == mutator.Nil {
			return
		}
		check(m.Plain(), m.Referent(dead) == mutator.Nil, "a reference was queued without being cleared")
		buckets, bucket := m.Get(w.buckets), int(m.Word(dead, w.hash))%w.size
		before := m.LoadElement(buckets, bucket)
		if before == dead {
			m.StoreElement(buckets, bucket, w.next(dead))
			continue
		}
		for before != mutator.Nil && w.next(before) != dead {
			before = w.next(before)
		}
		check(m.Plain(), before != mutator.Nil, "a reference was queued twice")
		m.Store(m.Load(before, w.attachment), w.left, w.next(dead))
	}
}
