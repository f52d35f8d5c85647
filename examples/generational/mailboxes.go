package main

import (
	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// mailboxes tests write barriers: every operation points a random old slot at a young object.
func mailboxes() workload.Workload {
	return workload.Workload{
		Name:        "mailboxes",
		Summary:     "Scattered old-to-young pointers: each letter replaces the last in a random mailbox",
		SizeMeaning: "mailboxes",
		Defaults:    workload.Params{Size: 1_000_000, Ops: 10_000_000, Mutators: 1, Seed: 1},
		MaxSize:     1 << 28,
		Prepare: func(m *mutator.Mutator, size int) workload.Program {
			letter := m.DefineClass(heap.Layout{Name: "Letter", Refs: []string{"body"}, Words: []string{"stamp"}})
			return func(m *mutator.Mutator, random workload.Random) workload.Part {
				return specialised(m).open(letter, size, random)
			}
		},
	}
}

// anyPost is a post, whatever path it is compiled for.
type anyPost interface {
	open(letter *heap.Class, size int, random workload.Random) workload.Part
}

func postOn[P mutator.Path](m mutator.Fast[P]) anyPost { return &post[P]{m: m} }

// specialised returns a post that is compiled for the barrier of appel and G1, or of ZGC, or else for any.
func specialised(m *mutator.Mutator) anyPost {
	return mutator.Specialise(m, postOn, mutator.On(postOn[mutator.CrossingBarrier]), mutator.On(postOn[mutator.ColourBarrier]))
}

// post is one mutator's mailboxes.
type post[P mutator.Path] struct {
	m      mutator.Fast[P]
	random workload.Random
	boxes  mutator.Local
	size   int
	letter *heap.Class
	body   heap.RefField
	stamp  heap.WordField
}

func (p *post[P]) open(letter *heap.Class, size int, random workload.Random) workload.Part {
	p.random, p.boxes, p.size = random, p.m.Hold(p.m.NewRefArray(size)), size
	p.letter, p.body, p.stamp = letter, letter.RefField("body"), letter.WordField("stamp")
	for box := range size {
		p.deliver(box)
	}
	return p
}

func (p *post[P]) deliver(box int) {
	m := p.m
	defer m.Leave(m.Enter())
	body := m.Hold(m.NewWordArray(1 + p.random.Below(16))) // held, since the next allocation may move it
	letter := m.New(p.letter)
	m.SetWord(letter, p.stamp, p.random.Next())
	m.Store(letter, p.body, m.Get(body))
	m.StoreElement(m.Get(p.boxes), box, letter)
}

func (p *post[P]) read(box int) uint64 {
	m := p.m
	letter := m.LoadElement(m.Get(p.boxes), box)
	return m.Word(letter, p.stamp) + uint64(m.Length(m.Load(letter, p.body)))
}

func (p *post[P]) Op(uint64) uint64 {
	box := p.random.Below(p.size)
	sum := p.read(box)
	p.deliver(box)
	return sum
}

func (p *post[P]) Finish() (sum uint64) {
	for box := range p.size {
		p.m.Poll()
		sum += p.read(box)
	}
	return sum
}
