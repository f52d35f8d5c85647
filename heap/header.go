package heap

import "sync/atomic"

// Header is the first word of an object:
//
//	63       41  40  39      22 21    15 14     8 7    6 5   2  1   0
//	+----------+---+----------+--------+--------+------+-----+---+---+
//	|   hash   | N |  class   | words  |  refs  | kind | age | S | F |
//	+----------+---+----------+--------+--------+------+-----+---+---+
//
// An instance has refs words of reference fields and then words primitive ones. An
// array has a length word and then its elements, of 1<<words bytes each. N says
// that the slots are narrow. An odd number of narrow fields is padded with a nil one.
//
// F says the object was copied: the other bits are then its new address. S says
// copying failed and the object is forwarded to itself, which needs no address
// and so loses nothing.
type Header uint64

const (
	forwardedBit     Header = 1 << 0
	selfForwardedBit Header = 1 << 1

	ageShift    = 2
	kindShift   = 6
	refsShift   = 8
	wordsShift  = 15
	classShift  = 22
	narrowShift = 40
	hashShift   = 41

	arrayBit = Header(RefArray) << kindShift
)

// Limits that follow from the header's fields.
const (
	// MaxAge is the most collections that an object can be known to have survived.
	MaxAge = 15
	// MaxFields bounds a class's reference fields, and also its primitive fields.
	MaxFields = 1<<7 - 1
	// MaxClasses bounds the classes loaded at one time.
	MaxClasses = 1 << (narrowShift - classShift)
)

// ArrayBase is the offset of an array's first element.
const ArrayBase = 2 * Word

// Kind tells the shapes of object apart.
type Kind uint8

// The kinds of object. Arrays share a bit.
const (
	Instance       Kind = 0
	ReferenceKind  Kind = 1
	RefArray       Kind = 2
	PrimitiveArray Kind = 3
)

// Headers of new arrays.
const (
	WideArrayHeader   = Header(RefArrayClass)<<classShift | Header(RefArray)<<kindShift | 3<<wordsShift
	NarrowArrayHeader = Header(RefArrayClass)<<classShift | Header(RefArray)<<kindShift | 2<<wordsShift | 1<<narrowShift
	WordArrayHeader   = Header(wordArrayClass)<<classShift | Header(PrimitiveArray)<<kindShift | 3<<wordsShift
	ByteArrayHeader   = Header(byteArrayClass)<<classShift | Header(PrimitiveArray)<<kindShift

	halfArrayHeader   = Header(halfArrayClass)<<classShift | Header(PrimitiveArray)<<kindShift | 2<<wordsShift
	fillerArrayHeader = Header(PrimitiveArray)<<kindShift | 3<<wordsShift
)

// Kind returns the object's shape.
func (h Header) Kind() Kind { return Kind(h >> kindShift & 3) }

// IsArray reports whether the object has a length.
func (h Header) IsArray() bool { return h&arrayBit != 0 }

// Class returns the object's class.
func (h Header) Class() ClassID { return ClassID(h >> classShift & (MaxClasses - 1)) }

// Age returns the number of collections that the object has survived.
func (h Header) Age() int { return int(h >> ageShift & MaxAge) }

// Older returns h with one more collection survived. The age must be below MaxAge.
func (h Header) Older() Header { return h + 1<<ageShift }

// MaxHash is the largest identity hash.
const MaxHash = 1<<(64-hashShift) - 1

// Hash returns the object's identity hash, or zero if it has none yet.
func (h Header) Hash() uint32 { return uint32(h >> hashShift) }

// WithHash returns h, which has no hash, with one.
func (h Header) WithHash(hash uint32) Header { return h | Header(hash)<<hashShift }

// Shape returns h as it was at allocation.
func (h Header) Shape() Header { return h & (1<<hashShift - 1<<kindShift) }

// ElementSize returns the size of one element of an array with this header.
func (h Header) ElementSize() Size { return 1 << (h >> wordsShift & 3) }

// WithoutSlots returns, for a new array's header, that of a primitive array with elements of the same size.
func (h Header) WithoutSlots() Header {
	switch h {
	case WideArrayHeader:
		return WordArrayHeader
	case NarrowArrayHeader:
		return halfArrayHeader
	default:
		return h
	}
}

// ArraySize returns the size of an array with this header and the given length.
func (h Header) ArraySize(length int) Size {
	return (Size(length)<<(h>>wordsShift&3) + ArrayBase + Word - 1) &^ (Word - 1)
}

// SizeOf returns the size of the object at a, whose header is h.
func (h Header) SizeOf(a Address) Size {
	if h&arrayBit != 0 {
		return h.ArraySize(a.Length())
	}
	return Size(1+h>>refsShift&MaxFields+h>>wordsShift&MaxFields) * Word
}

// SlotsOf returns the reference slots of the object at a, whose header is h.
func (h Header) SlotsOf(a Address) Slots {
	narrow := Slot(h>>narrowShift) & narrowSlot
	first := Slot(a) + Slot(Word) + narrow
	if h.Kind() == RefArray {
		return Slots{first + Slot(Word), first + Slot(Word) + Slot(a.Length())*(Slot(Word)-4*narrow)}
	}
	return Slots{first, first + Slot(h>>refsShift&MaxFields)*Slot(Word)}
}

// Forwarded reports whether the object has been copied.
func (h Header) Forwarded() bool { return h&forwardedBit != 0 }

// Forwardee returns where a forwarded object was copied to.
func (h Header) Forwardee() Address { return Address(h &^ forwardedBit) }

// ForwardingTo returns the header that an object leaves behind when copied to a.
func ForwardingTo(a Address) Header { return Header(a) | forwardedBit }

// SelfForwarded reports whether an object that is not forwarded failed to be copied.
func (h Header) SelfForwarded() bool { return h&selfForwardedBit != 0 }

// WithSelfForward returns h marked as having failed to be copied.
func (h Header) WithSelfForward() Header { return h | selfForwardedBit }

// WithoutSelfForward undoes WithSelfForward.
func (h Header) WithoutSelfForward() Header { return h &^ selfForwardedBit }

// CompareAndSwapHeader replaces the header of the object at a atomically.
func (a Address) CompareAndSwapHeader(old, h Header) bool {
	return atomic.CompareAndSwapUint64(a.Word(), uint64(old), uint64(h))
}

// Length returns the length of the array at a.
func (a Address) Length() int { return int(*(a + Address(Word)).Word()) }

// SetLength writes the length of the array at a.
func (a Address) SetLength(length int) { *(a + Address(Word)).Word() = uint64(length) }

// ObjectSize returns the size of the object at a.
func (a Address) ObjectSize() Size { return a.Header().SizeOf(a) }

// Fill turns s into one dead object, so that a walk of the heap can step over it.
func (s Span) Fill() {
	switch {
	case s.Empty():
	case s.Size() == Word:
		s.Start.SetHeader(0)
	default:
		s.Start.SetLength(int((s.Size() - ArrayBase) / Word))
		s.Start.SetHeader(fillerArrayHeader)
	}
}
