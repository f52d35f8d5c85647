package torture

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// The steps that build and rewire the graph.

func (a access) model(k kind, length, slots int, size heap.Size) *object {
	return &object{kind: k, id: a.ids.Inc(), length: length, slots: make([]*object, slots), size: size}
}

func (a *actor) newNode() {
	r, o := a.m.New(a.node), a.model(node, 0, nodeSlots, a.node.Size())
	a.m.SetWord(r, a.id, o.id)
	child, model := a.anything()
	a.store(r, o, 0, child)
	o.slots[0] = model
	a.keep(r, o)
}

func (a access) makeRefArray(length int) (mutator.Ref, *object) {
	r := a.m.NewRefArray(length)
	o := a.model(refArray, length, length, a.m.ClassOf(r).Header().ArraySize(length))
	o.id = uint64(a.m.IdentityHash(r)) // it has no word to hold an ID
	return r, o
}

func (a access) makeWordArray(length int) (mutator.Ref, *object) {
	r, o := a.m.NewWordArray(length), a.model(wordArray, length, 0, heap.WordArrayHeader.ArraySize(length))
	a.m.SetWordElement(r, 0, o.id)
	a.m.SetWordElement(r, length-1, ^o.id)
	return r, o
}

// length returns a length that is mostly small, and sometimes spans several cards and chunks.
func (a *actor) length() int { return 2 + a.random.IntN(1<<a.random.IntN(12)) }

func (a *actor) newRefArray() { a.keep(a.makeRefArray(a.length())) }

func (a *actor) newWordArray() { a.keep(a.makeWordArray(a.length())) }

// largeArray is the size from which an array may need a region or a page of its own.
const largeArray = 260 * heap.KiB

func (a *actor) newLargeArray() {
	if a.largeAllowance.Dec() < 0 {
		return
	}
	length := int(largeArray/heap.Word) + a.random.IntN(int(2*largeArray/heap.Word))
	if a.random.IntN(4) == 0 {
		a.keep(a.makeRefArray(length))
	} else {
		a.keep(a.makeWordArray(length))
	}
}

// withSlot calls use with a random slot of an object of one of the kinds, locked.
func (a *actor) withSlot(use func(r mutator.Ref, o *object, i int), kinds ...kind) {
	if r, o := a.anyOf(kinds...); o != nil {
		o.mu.Lock()
		defer o.mu.Unlock()
		use(r, o, a.random.IntN(len(o.slots)))
	}
}

func (a *actor) loadFrom(r mutator.Ref, o *object, i int) {
	loaded := a.load(r, o, i)
	a.expect(loaded, o.slots[i], "a load", o)
	if loaded != mutator.Nil {
		a.keep(loaded, o.slots[i])
	}
}

func (a *actor) storeInto(r mutator.Ref, o *object, i int) {
	value, model := a.anything()
	a.store(r, o, i, value)
	o.slots[i] = model
}

func (a *actor) loadSlot() { a.withSlot(a.loadFrom, node, refArray, reference, instance) }

func (a *actor) storeSlot() { a.withSlot(a.storeInto, node, refArray, reference, instance) }

// useTable shares objects, through the array that outlives every mutator.
func (a *actor) useTable() {
	r, o := a.m.LoadGlobal(a.tableRoot), a.table
	o.mu.Lock()
	defer o.mu.Unlock()
	i := a.random.IntN(len(o.slots))
	if a.random.IntN(2) == 0 {
		a.loadFrom(r, o, i)
	}
	if a.random.IntN(2) == 0 {
		a.storeInto(r, o, i)
	}
}

// swapSlot moves a reference from the heap to a root, which marking must not miss.
func (a *actor) swapSlot() {
	a.withSlot(func(r mutator.Ref, o *object, i int) {
		value, model := a.anything()
		if o.kind == node {
			value = a.m.Swap(r, a.fields[i], value)
		} else {
			value = a.m.SwapElement(r, i, value)
		}
		model, o.slots[i] = o.slots[i], model
		a.expect(value, model, "a swap", o)
		a.keep(value, model)
	}, node, refArray)
}

func (a *actor) compareAndSwapSlot() {
	a.withSlot(func(r mutator.Ref, o *object, i int) {
		value, model := a.anything()
		expected, expectedModel := a.anything()
		if a.random.IntN(2) == 0 {
			expected, expectedModel = a.load(r, o, i), o.slots[i]
		}
		var swapped bool
		if o.kind == node {
			swapped = a.m.CompareAndSwap(r, a.fields[i], expected, value)
		} else {
			swapped = a.m.CompareAndSwapElement(r, i, expected, value)
		}
		if swapped != (o.slots[i] == expectedModel) {
			a.failf("a compare-and-swap on %v, holding %v and expecting %v, reported %t", o, o.slots[i], expectedModel, swapped)
		}
		if swapped {
			o.slots[i] = model
		}
	}, node, refArray)
}

func (a *actor) copyElements() {
	to, target := a.anyOf(refArray)
	from, source := a.m.LoadGlobal(a.tableRoot), a.table
	if target == nil {
		return
	}
	if a.random.IntN(2) == 0 {
		from, source = to, target
	} else {
		// The table is in no register, so it is always locked before the other.
		source.mu.Lock()
		defer source.mu.Unlock()
	}
	target.mu.Lock()
	defer target.mu.Unlock()
	count := a.random.IntN(min(source.length, target.length, 100) + 1)
	i, j := a.random.IntN(target.length-count+1), a.random.IntN(source.length-count+1)
	a.m.CopyElements(to, i, from, j, count)
	copy(target.slots[i:], source.slots[j:j+count])
}

// peek follows slots without their locks, so that its barriers race with other
// mutators' stores. The model cannot say what it should find, only that it is sound.
func (a *actor) peek() {
	r := a.m.LoadElement(a.m.LoadGlobal(a.tableRoot), a.random.IntN(a.table.length))
	for hops := 0; r != mutator.Nil && hops < 8; hops++ {
		class := a.m.ClassOf(r)
		if class == nil || class.Header().Class() == heap.FillerClass {
			a.failf("a load gave %#x, which is not an object", uint64(r))
		}
		if class != a.node {
			return
		}
		r = a.m.Load(r, a.fields[a.random.IntN(nodeSlots)])
	}
}

func (a *actor) count() {
	a.withSlot(func(r mutator.Ref, o *object, _ int) {
		if o.count++; a.m.AddWord(r, a.counter, 1) != o.count {
			a.failf("an update to %v was lost", o)
		}
	}, node)
}

func (a *actor) hashObject() {
	a.withSlot(func(r mutator.Ref, o *object, _ int) {
		hash := a.m.IdentityHash(r)
		if o.hash != 0 && o.hash != hash {
			a.failf("the identity hash of %v changed", o)
		}
		o.hash = hash
	}, node, reference, instance)
}
