// Package verify checks a stopped heap by tracing it again, slowly and in the
// obvious way. It shares no code with the collectors' tracers on purpose: a
// checker that shared them would share their faults.
//
// For every reachable object it checks that
//   - it lies in allocated memory and has a sound header ("allocated", "header");
//   - the collector's own invariants hold: marks, colours, cards, remembered sets;
//   - a pause changed neither its content nor its place in the graph ("preserved").
package verify

import (
	"errors"
	"fmt"

	"example.com/gclab/collector"
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

// New returns a verifier, for [collector.Config.Verify].
func New(env *collector.Env, inspector collector.Inspector) collector.Verifier {
	return &verifier{world: env.World, inspector: inspector, visited: addressSet{chunks: map[heap.Address]*chunk{}}}
}

type verifier struct {
	world     *mutator.World
	inspector collector.Inspector

	visited addressSet
	ahead   prefetcher
	// classes copies the class table for one trace, to spare its lock.
	classes []*heap.Class
	// reached lists the objects in breadth-first order, and so is the work queue too.
	reached []visit
	scanned int
	// referents lists the visits to references, whose referents are followed last.
	referents []int
	digest    digest
	before    summary
}

// visit records how an object was first reached: from another visit, or from a root.
type visit struct {
	object heap.Address
	parent int
}

const fromRoot = -1

// summary describes a graph in a way that does not depend on its addresses.
type summary struct {
	objects int
	digest  digest
}

func (v *verifier) BeforePause() (err error) {
	v.before, err = v.trace("before a pause")
	return err
}

func (v *verifier) AfterPause() error {
	const when = "after a pause"
	after, err := v.trace(when)
	if err == nil && after != v.before {
		err = &Error{When: when, Broken: fmt.Errorf(
			"preserved: the reachable graph changed: %d objects with digest %016x became %d with %016x",
			v.before.objects, v.before.digest, after.objects, after.digest)}
	}
	return err
}

func (v *verifier) trace(when string) (summary, error) {
	v.visited.clear()
	v.reached, v.classes, v.digest = v.reached[:0], v.classes[:0], 0
	v.scanned, v.referents = 0, v.referents[:0]
	root := func(p heap.Pointer) *Error { return v.follow(p, fromRoot, 0) }
	failure := v.drain(v.eachStrongRoot(root))
	// A pause may clear and queue references, so only what is strongly reachable must be preserved.
	strong := summary{len(v.reached), v.digest}
	if failure == nil {
		failure = v.drain(v.eachOtherRoot(root))
	}
	for i := 0; failure == nil && i < len(v.referents); i++ {
		reference := heap.Reference(v.reached[v.referents[i]].object)
		if p := reference.Referent().Load(); p.Address() != 0 && !v.inspector.Doomed(p, reference.Strength()) {
			failure = v.drain(v.follow(p, v.referents[i], reference.Referent()))
		}
	}
	if failure != nil {
		failure.When = when
		return summary{}, failure
	}
	return strong, nil
}

// drain scans all that has been reached, unless reaching it failed.
func (v *verifier) drain(failure *Error) *Error {
	for ; failure == nil && v.scanned < len(v.reached); v.scanned++ {
		if v.scanned%prefetchStep == 0 {
			v.ahead.visits(v.reached[v.scanned:], &v.visited)
		}
		failure = v.scan(v.scanned)
	}
	return failure
}

// follow checks one pointer, held in slot unless it is a root, and queues its object.
func (v *verifier) follow(p heap.Pointer, parent int, slot heap.Slot) *Error {
	if p.Address() == 0 {
		v.digest.add(0)
		return nil
	}
	object, err := v.inspector.Resolve(p)
	if err != nil {
		return v.failure(err, p.Address(), parent, slot)
	}
	if v.visited.add(object) {
		v.digest.add(1)
		err = v.checkObject(object)
		v.reached = append(v.reached, visit{object, parent})
	} else {
		v.digest.add(2)
		v.digest.add(sample(object))
	}
	if err == nil && parent != fromRoot {
		err = v.inspector.CheckEdge(slot, object)
	}
	if err != nil {
		return v.failure(err, object, parent, slot)
	}
	v.digest.add(uint64(object.Header().Shape()) + uint64(object.Header().Hash()))
	return nil
}

func (v *verifier) checkObject(object heap.Address) error {
	if object != object.AlignDown(heap.Word) {
		return errors.New("allocated: the address is not aligned")
	}
	extent, err := v.inspector.CheckObject(object)
	if err != nil {
		return err
	}
	header := object.Header()
	class := v.class(header.Class())
	switch {
	case uint64(header) == heap.Poison:
		return errors.New("allocated: the memory has been freed")
	case header.Forwarded() || header.SelfForwarded():
		return errors.New("header: the object is still forwarded")
	case class == nil || header.Class() == heap.FillerClass || header.Shape() != class.Header():
		return fmt.Errorf("header: %#x is not that of a loaded class", uint64(header))
	case header.IsArray() && uint(object.Length()) > mutator.MaxLength, header.SizeOf(object) > extent.End.Since(object):
		return errors.New("allocated: the object overruns its memory")
	}
	return nil
}

func (v *verifier) class(id heap.ClassID) *heap.Class {
	for len(v.classes) <= int(id) {
		v.classes = append(v.classes, v.world.Classes().Lookup(heap.ClassID(len(v.classes))))
	}
	return v.classes[id]
}

func (v *verifier) scan(i int) *Error {
	object := v.reached[i].object
	slots := object.Header().SlotsOf(object)
	if object.Header().Kind() == heap.ReferenceKind {
		slots.First, v.referents = slots.First.Next(), append(v.referents, i)
	}
	for n := range slots.Len() {
		if n%prefetchStep == 0 && n+prefetchStep < slots.Len() {
			v.ahead.slots(heap.Slots{First: slots.At(n + prefetchStep), End: slots.End}, &v.visited)
			v.ahead.flush()
		}
		if failure := v.follow(slots.At(n).Load(), i, slots.At(n)); failure != nil {
			return failure
		}
	}
	for _, word := range primitives(object) {
		v.digest.add(word)
	}
	return nil
}

func primitives(object heap.Address) []uint64 {
	header := object.Header()
	words := heap.Span{Start: header.SlotsOf(object).End.Address().AlignUp(heap.Word), End: object.Plus(header.SizeOf(object))}.Words()
	if header.Kind() == heap.ReferenceKind {
		return words[1:] // a pause may change the strength
	}
	return words
}

// sample tells most objects of one class apart without their addresses, so that
// an edge bent to another object that was already visited changes the digest.
// A first visit needs none, since its scan digests all of the object.
func sample(object heap.Address) uint64 {
	d := digest(object.ObjectSize())
	d.add(uint64(object.Header().SlotsOf(object).Len())) // two narrow slots share a word
	if data := primitives(object); len(data) > 0 {
		d.add(data[0])
		d.add(data[min(1, len(data)-1)])
		d.add(data[len(data)-1])
	}
	return uint64(d)
}

// digest is a hash that depends on the order of its words.
type digest uint64

func (d *digest) add(word uint64) { *d = (*d<<5 | *d>>59 ^ digest(word)) * 0x9E3779B97F4A7C15 }
