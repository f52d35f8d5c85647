package mutator

import (
	"errors"
	"slices"

	"example.com/gclab/heap"
)

// Loaders and class objects are ordinary objects, linked so that plain
// reachability is the rule for unloading, under any collector:
//
//	instance -> class object <-> loader -> its other class objects
//	                 |
//	                 +-> static fields, constant pool
//
// The runtime watches each loader through a weak root.

// classField is the reference that each instance of a loaded class has, before its own.
const classField = "<class>"

// ClassFile is what a class is loaded from.
type ClassFile struct {
	heap.Layout
	// Statics is the number of static reference fields.
	Statics int
	// Constants are the strings of the constant pool.
	Constants []string
	// Code is kept as metadata for as long as the class is loaded.
	Code []byte
}

// NewLoader allocates a class loader. It is a safepoint.
func (m *Mutator) NewLoader() Ref {
	area := &m.world.methodArea
	loader := m.New(area.loaderClass)
	data := &loaderData{}
	root := m.watch(loader, data)
	m.SetWord(loader, area.loaderRoot, uint64(root))
	area.addLoader(root, data)
	return loader
}

// LoadClass defines a class in a loader and returns its class object. A loader's
// classes are unloaded together, when neither it, nor any of their class objects,
// nor any of their instances is reachable. It is a safepoint.
func (m *Mutator) LoadClass(loader Ref, file ClassFile) Ref {
	area := &m.world.methodArea
	m.expect(loader, area.loaderClass)
	frame := m.Enter()
	heldLoader, class := m.Hold(loader), m.Hold(m.New(area.classClass))
	statics := m.NewRefArray(file.Statics)
	m.Store(m.Get(class), area.statics, statics)
	pool := m.Hold(m.NewRefArray(len(file.Constants)))
	for i, text := range file.Constants {
		constant := m.Intern(text)
		m.StoreElement(m.Get(pool), i, constant)
	}
	layout := m.defineLoaded(heap.Slot(m.Word(m.Get(heldLoader), area.loaderRoot)), file)

	object, loader := m.Get(class), m.Get(heldLoader)
	m.Store(object, area.constants, m.Get(pool))
	m.Store(object, area.loader, loader)
	m.SetWord(object, area.instanceHeader, uint64(layout.Header()))
	for linked := false; !linked; {
		first := m.Load(loader, area.firstClass)
		m.Store(object, area.nextClass, first)
		linked = m.CompareAndSwap(loader, area.firstClass, first, object)
	}
	m.Leave(frame)
	return object
}

// defineLoaded finds room for a class's metadata, collecting if it must.
func (m *Mutator) defineLoaded(loader heap.Slot, file ClassFile) *heap.Class {
	file.Refs = slices.Concat([]string{classField}, file.Refs)
	area := &m.world.methodArea
	class, err := area.define(m.world, loader, file)
	// Other mutators may take what a collection frees, so only one that freed nothing is the last.
	for freed := true; freed && isOutOfMemory(err); {
		before := area.unloaded.Load()
		m.collect(Collection{Scope: Full, Cause: metadataCause, LastResort: true})
		freed = area.unloaded.Load() != before
		class, err = area.define(m.world, loader, file)
	}
	if err != nil {
		panic(thrown{err})
	}
	return class
}

func isOutOfMemory(err error) bool {
	_, is := errors.AsType[*OutOfMemoryError](err)
	return is
}

func (m *Mutator) instanceHeader(class Ref) heap.Header {
	m.expect(class, m.world.methodArea.classClass)
	return heap.Header(m.Word(class, m.world.methodArea.instanceHeader))
}

// Fields returns the layout of a loaded class, to look fields up in. Its
// instances are made with NewInstance, not New.
func (m *Mutator) Fields(class Ref) *heap.Class {
	return m.world.classes.Lookup(m.instanceHeader(class).Class())
}

// NewInstance allocates an instance of a loaded class, which it keeps loaded. It is a safepoint.
func (m *Mutator) NewInstance(class Ref) Ref {
	header, frame := m.instanceHeader(class), m.Enter()
	held := m.Hold(class)
	instance := m.New(heap.Unnamed(header))
	m.Store(instance, heap.RefField{Origin: m.barrier.Base.Plus(heap.Word), Class: header.Class()}, m.Get(held))
	m.Leave(frame)
	return instance
}

// ClassObject returns the class object of an instance of a loaded class.
func (m *Mutator) ClassObject(instance Ref) Ref {
	return m.Load(instance, m.ClassOf(instance).RefField(classField))
}

func (m *Mutator) partOfClass(class Ref, part heap.RefField) Ref {
	m.expect(class, m.world.methodArea.classClass)
	return m.Load(class, part)
}

// LoaderOf returns the loader of a class object.
func (m *Mutator) LoaderOf(class Ref) Ref { return m.partOfClass(class, m.world.methodArea.loader) }

// Static reads static field i of a class.
func (m *Mutator) Static(class Ref, i int) Ref {
	return m.LoadElement(m.partOfClass(class, m.world.methodArea.statics), i)
}

// SetStatic writes static field i of a class.
func (m *Mutator) SetStatic(class Ref, i int, value Ref) {
	m.StoreElement(m.partOfClass(class, m.world.methodArea.statics), i, value)
}

// Constant returns entry i of a class's constant pool, an interned string.
func (m *Mutator) Constant(class Ref, i int) Ref {
	return m.LoadElement(m.partOfClass(class, m.world.methodArea.constants), i)
}
