package workload

import (
	"strconv"

	"example.com/gclab/heap"
	"example.com/gclab/mutator"
)

const (
	// sharedConstants is the number of strings that many classes have in their pools.
	sharedConstants = 1000
	maxCode         = 4096
)

// Classes is an application server that keeps replacing its plug-ins: class loaders
// come and go, with their static fields and interned strings.
func Classes() Workload {
	return Workload{
		Name:        "classes",
		Summary:     "Class unloading and the string table: loaders created and dropped, strings interned",
		SizeMeaning: "live class loaders",
		Defaults:    Params{Size: 1000, Ops: 2_000_000, Mutators: 1, Seed: 1},
		MaxSize:     heap.MaxClasses,
		Prepare: func(_ *mutator.Mutator, size int) Program {
			return func(m *mutator.Mutator, random Random) Part { return specialised(m).classes(size, random) }
		},
	}
}

type classes[P mutator.Path] struct {
	m      mutator.Fast[P]
	random Random
	// table holds one instance or one class object of each loader, and nothing else does.
	table   mutator.Local
	plugins []plugin
	code    [maxCode]byte
}

// plugin is what the program knows of the class in one slot of the table.
type plugin struct {
	name       string
	byInstance bool
}

func (b on[P]) classes(size int, random Random) Part {
	m := b.m
	c := &classes[P]{m: m, random: random, table: m.Hold(m.NewRefArray(size)), plugins: make([]plugin, size)}
	for slot := range size {
		c.deploy(slot)
	}
	return c
}

func (c *classes[P]) Op(uint64) uint64 {
	slot := c.random.Below(len(c.plugins))
	if c.random.Below(16) == 0 {
		c.deploy(slot)
	}
	c.m.Intern("request " + strconv.Itoa(c.random.Below(100*len(c.plugins))))
	return c.use(slot)
}

// deploy loads a few classes in a new loader. Each has the one before in a static field.
func (c *classes[P]) deploy(slot int) {
	m := c.m
	defer m.Leave(m.Enter())
	loader, class := m.Hold(m.NewLoader()), m.Hold(mutator.Nil)
	var name string
	for range 1 + c.random.Below(4) {
		name = "Plugin" + strconv.FormatUint(c.random.Next(), 36)
		previous := m.Hold(m.Get(class))
		m.Set(class, m.LoadClass(m.Get(loader), mutator.ClassFile{
			Layout:    heap.Layout{Name: name, Words: []string{"state"}},
			Statics:   2,
			Constants: []string{name, "constant " + strconv.Itoa(c.random.Below(sharedConstants))},
			Code:      c.code[:c.random.Below(maxCode)],
		}))
		data := payload(m.Plain(), 2+c.random.Below(64), c.random.Next())
		m.SetStatic(m.Get(class), 0, data)
		m.SetStatic(m.Get(class), 1, m.Get(previous))
	}
	c.plugins[slot] = plugin{name, c.random.Below(2) == 0}
	kept := m.Get(class)
	if c.plugins[slot].byInstance {
		kept = m.NewInstance(kept)
	}
	m.StoreElement(m.Get(c.table), slot, kept)
}

func (c *classes[P]) use(slot int) (sum uint64) {
	m, p := c.m, c.plugins[slot]
	name := m.Intern(p.name)
	class := m.LoadElement(m.Get(c.table), slot)
	if p.byInstance {
		class = m.ClassObject(class)
	}
	layout := m.Fields(class)
	check(m.Plain(), layout != nil && layout.Name() == p.name, "a class that is in use was unloaded")
	check(m.Plain(), m.Constant(class, 0) == name, "a reachable string was interned twice")
	for ; class != mutator.Nil; class = m.Static(class, 1) {
		sum += digest(m.Plain(), m.Static(class, 0)) + uint64(m.Length(m.Constant(class, 1)))
	}
	return sum
}

func (c *classes[P]) Finish() (sum uint64) {
	for slot := range c.plugins {
		sum += c.use(slot)
	}
	return sum
}
