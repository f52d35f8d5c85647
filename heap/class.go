package heap

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// ClassID identifies a class within one heap.
type ClassID uint32

// FillerClass is the class of the dead objects that plug gaps.
const FillerClass ClassID = 0

const (
	// RefArrayClass is the class of every array of references.
	RefArrayClass ClassID = iota + 1
	wordArrayClass
	halfArrayClass
	byteArrayClass
	// ReferenceClass is the class of every Reference.
	ReferenceClass
)

// Layout names a class and its fields: references, and 64-bit primitive words.
type Layout struct {
	Name  string
	Refs  []string
	Words []string
}

// Class describes the instances of one layout.
type Class struct {
	header Header
	size   Size
	layout Layout
	format Format
}

// Unnamed returns a class that is only good for allocating instances with this header, and takes no lock to find.
func Unnamed(header Header) *Class { return &Class{header: header, size: header.SizeOf(0)} }

// Header returns the header of a new instance.
func (c *Class) Header() Header { return c.header }

// Size returns the size of an instance.
func (c *Class) Size() Size { return c.size }

// Name returns the name that the class was defined with.
func (c *Class) Name() string { return c.layout.Name }

// RefField is a reference field of one class.
type RefField struct {
	// Origin is the heap's base plus the field's offset, so that an access need only add a scaled Ref.
	Origin Address
	Class  ClassID
}

// WordField is a primitive field of one class.
type WordField struct {
	// Origin is as in RefField.
	Origin Address
	Class  ClassID
}

// RefField returns the named reference field. It panics if there is none.
func (c *Class) RefField(name string) RefField {
	return RefField{c.format.Base.Plus(Word + c.index(c.layout.Refs, name)*c.format.SlotSize()), c.header.Class()}
}

// WordField returns the named primitive field. It panics if there is none.
func (c *Class) WordField(name string) WordField {
	return WordField{c.format.Base.Plus(c.size - (Size(len(c.layout.Words))-c.index(c.layout.Words, name))*Word), c.header.Class()}
}

func (c *Class) index(names []string, name string) Size {
	i := slices.Index(names, name)
	if i < 0 {
		panic(fmt.Errorf("class %s has no field %q of that type; it has %q", c.Name(), name, names))
	}
	return Size(i)
}

// Classes is the table of one heap's classes. It is safe for concurrent use.
type Classes struct {
	format Format

	mu     sync.Mutex
	byID   []*Class
	unused []ClassID
}

// ErrTooManyClasses is what Define wraps when MaxClasses are loaded.
var ErrTooManyClasses = errors.New("too many classes")

// NewClasses returns a table that holds the filler, array and reference classes.
func NewClasses(format Format) *Classes {
	return &Classes{format: format, byID: []*Class{
		FillerClass:    {layout: Layout{Name: "filler"}},
		RefArrayClass:  {layout: Layout{Name: "ref[]"}, header: format.RefArrayHeader()},
		halfArrayClass: {layout: Layout{Name: "half[]"}, header: halfArrayHeader},
		wordArrayClass: {layout: Layout{Name: "word[]"}, header: WordArrayHeader},
		byteArrayClass: {layout: Layout{Name: "byte[]"}, header: ByteArrayHeader},
		ReferenceClass: format.newClass(ReferenceClass, ReferenceKind, ReferenceLayout()),
	}}
}

func (f Format) newClass(id ClassID, kind Kind, layout Layout) *Class {
	refWords := (Size(len(layout.Refs)) * f.SlotSize()).AlignUp(Word) / Word
	header := Header(id)<<classShift | Header(len(layout.Words))<<wordsShift | Header(refWords)<<refsShift | Header(kind)<<kindShift
	if f.Narrow {
		header |= 1 << narrowShift
	}
	return &Class{header: header, size: header.SizeOf(0), layout: layout, format: f}
}

// Define adds a class.
func (t *Classes) Define(layout Layout) (*Class, error) {
	if refs, words := len(layout.Refs), len(layout.Words); refs > MaxFields || words > MaxFields {
		return nil, fmt.Errorf("class %s has %d reference and %d primitive fields; the limit is %d of each",
			layout.Name, refs, words, MaxFields)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	id := ClassID(len(t.byID))
	switch last := len(t.unused) - 1; {
	case last >= 0:
		id, t.unused = t.unused[last], t.unused[:last]
	case id == MaxClasses:
		return nil, fmt.Errorf("%w: %s is past the limit of %d", ErrTooManyClasses, layout.Name, MaxClasses)
	default:
		t.byID = append(t.byID, nil)
	}
	t.byID[id] = t.format.newClass(id, Instance, layout)
	return t.byID[id], nil
}

// Remove frees a class's ID for another. Dead instances may remain: their headers still give their sizes.
func (t *Classes) Remove(class *Class) {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := class.header.Class()
	t.byID[id], t.unused = nil, append(t.unused, id)
}

// Lookup returns the class with the given ID, or nil.
func (t *Classes) Lookup(id ClassID) *Class {
	t.mu.Lock()
	defer t.mu.Unlock()
	if int(id) >= len(t.byID) {
		return nil
	}
	return t.byID[id]
}
