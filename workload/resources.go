package workload

import (
	"sync"

	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// maxUnfinalized is how many operations may pass before a mutator lets the finalizers catch up.
const maxUnfinalized = 1 << 16

// resources are objects that are dropped at once and must each be cleaned up
// exactly once, through a phantom reference or by a finalizer.
type resources[P mutator.Path] struct {
	m mutator.Fast[P]
	nodeClass
	serial heap.WordField
	queue  mutator.Local
	// phantoms keeps the references themselves alive, by serial number.
	phantoms    map[uint64]mutator.Global
	resurrected mutator.Global
	finalizer   mutator.Finalizer
	caughtUpAt  uint64

	mu sync.Mutex
	// unfinalized holds the digest of each finalizable object's data, by serial number.
	unfinalized map[uint64]uint64
	faulty      bool
}

func (r *resources[P]) init(m mutator.Fast[P], node nodeClass) {
	r.m, r.nodeClass, r.finalizer = m, node, r.finalize
	_, r.serial = m.ReferenceFields()
	r.queue, r.resurrected = m.Hold(m.NewReferenceQueue()), m.NewGlobal(mutator.Nil)
	r.phantoms, r.unfinalized = map[uint64]mutator.Global{}, map[uint64]uint64{}
}

// open returns a new resource and the digest of its data.
func (r *resources[P]) open(serial, content uint64) (mutator.Ref, uint64) {
	m := r.m
	defer m.Leave(m.Enter())
	data := m.Hold(payload(m.Plain(), 8, content))
	resource := m.New(r.class)
	m.SetWord(resource, r.value, serial)
	m.Store(resource, r.left, m.Get(data))
	return resource, digest(m.Plain(), m.Get(data))
}

func (r *resources[P]) openWithPhantom(serial, content uint64) uint64 {
	m := r.m
	r.cleanUp()
	resource, sum := r.open(serial, content)
	phantom := m.NewReference(heap.Phantom, resource, m.Get(r.queue))
	m.SetWord(phantom, r.serial, serial)
	r.phantoms[serial] = m.NewGlobal(phantom)
	return sum
}

func (r *resources[P]) cleanUp() {
	for m := r.m; ; m.Poll() {
		phantom := m.PollQueue(m.Get(r.queue))
		if phantom == mutator.Nil {
			return
		}
		serial := m.Word(phantom, r.serial)
		root, open := r.phantoms[serial]
		check(m.Plain(), open && m.Cleared(phantom), "a phantom reference was queued twice, or without being cleared")
		m.FreeGlobal(root)
		delete(r.phantoms, serial)
	}
}

func (r *resources[P]) openWithFinalizer(serial, content uint64) uint64 {
	m := r.m
	if serial-r.caughtUpAt > maxUnfinalized {
		r.caughtUpAt = serial
		m.AwaitFinalizers()
	}
	if risen := m.LoadGlobal(r.resurrected); risen != mutator.Nil {
		data := m.Load(risen, r.left)
		check(m.Plain(), ^m.WordElement(data, 0)*3 == m.WordElement(data, 7), "a resurrected object is not whole")
	}
	resource, sum := r.open(serial, content)
	r.mu.Lock()
	r.unfinalized[serial] = sum
	r.mu.Unlock()
	m.SetFinalizer(resource, r.finalizer)
	return sum
}

func (r *resources[P]) finalize(m *mutator.Mutator, resource mutator.Ref) {
	serial, sum := m.Word(resource, r.value), digest(m, m.Load(resource, r.left))
	if serial%8 == 0 {
		m.StoreGlobal(r.resurrected, resource)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	want, open := r.unfinalized[serial]
	r.faulty = r.faulty || !open || sum != want
	delete(r.unfinalized, serial)
}

func (r *resources[P]) finish() {
	r.cleanUp()
	r.m.AwaitFinalizers()
	r.mu.Lock()
	defer r.mu.Unlock()
	check(r.m.Plain(), !r.faulty, "a finalizer ran twice, or on an object that was not whole")
}
