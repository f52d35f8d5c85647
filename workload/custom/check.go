package custom

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/docker/go-units"
	"gonum.org/v1/gonum/floats"

	"example.com/gclab/heap"
)

// Limits of a definition.
const (
	maxClasses   = 32 // sizes, and also lifetimes
	maxPerOp     = 1_000_000
	maxOps       = 1_000_000_000_000
	maxMutators  = 1024
	maxKept      = 1_000_000_000 // objects of one lifetime
	maxLiveSet   = 32 * heap.GiB
	minObject    = arrayOverhead + heap.Word
	maxObject    = 1 * heap.GiB
	minHumongous = 32 * heap.KiB // half of G1's smallest region
	// shareSlack lets three shares of 0.33 pass for thirds.
	shareSlack = 0.0101
)

// bytes returns 0 for what is not a size.
func (s Size) bytes() heap.Size {
	bytes, err := units.RAMInBytes(strings.ReplaceAll(string(s), "_", ""))
	if err != nil {
		return 0
	}
	return heap.Size(max(0, bytes))
}

// A checker keeps the first fault that it is shown.
type checker struct{ err error }

func (c *checker) require(ok bool, key, fault string) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf("%s %s", key, fault)
	}
}

func (c *checker) number(key string, value, low, high float64) {
	c.require(low <= value && value <= high, key, fmt.Sprintf("is %.13g: give %.13g to %.13g", value, low, high))
}

func (c *checker) count(key string, value, low, high int) {
	c.number(key, float64(value), float64(low), float64(high))
}

func (c *checker) size(key string, value Size, low, high heap.Size) {
	fix := fmt.Sprintf("give a size from %q to %q", low, high)
	c.require(value != "", key, "is missing: "+fix)
	c.require(low <= value.bytes() && value.bytes() <= high, key, fmt.Sprintf("is %.40q: %s", value, fix))
}

func (c *checker) shares(table string, shares []float64) {
	c.require(1 <= len(shares) && len(shares) <= maxClasses, "[["+table+"]]", fmt.Sprintf("appears %d times: give 1 to %d", len(shares), maxClasses))
	for i, share := range shares {
		c.require(1e-9 <= share && share <= 1, entry(table, i, "share"), fmt.Sprintf("is %.13g: give a fraction above 0, such as 0.25 for 25%%", share))
	}
	c.require(math.Abs(floats.Sum(shares)-1) <= shareSlack, table+".share", fmt.Sprintf("adds up to %.4g: make the shares add up to 1", floats.Sum(shares)))
}

func entry(table string, i int, key string) string {
	return fmt.Sprintf("%s.%s in [[%[1]s]] number %[3]d", table, key, i+1)
}

// plainName leaves the length to its caller: counting here would add 2 ms to every start of the program.
var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._()-]*$`)

func (d *Definition) check() error {
	var c checker
	c.count("format", d.Format, 1, newestFormat)
	c.require(plainName.MatchString(d.Name) && utf8.RuneCountInString(d.Name) <= 64, "name", fmt.Sprintf("is %.80q: give up to 64 letters, digits, spaces, dots and dashes", d.Name))
	c.count("ops", d.Ops, 1, maxOps)
	c.count("mutators", d.Mutators, 1, maxMutators)
	c.size("live_set", d.LiveSet, heap.KiB, maxLiveSet)
	c.require(d.ObjectsPerOp != 0, "objects_per_op", "is missing or 0: give the number of objects that an operation makes")
	c.number("objects_per_op", d.ObjectsPerOp, 0.001, maxPerOp)
	c.number("reads_per_op", d.ReadsPerOp, 0, maxPerOp)
	c.number("writes_per_op", d.WritesPerOp, 0, maxPerOp)
	c.number("pointer_share", d.PointerShare, 0.01, 0.99)
	c.number("non_escaping", d.NonEscaping, 0, 1)
	c.shares("size", d.sizeShares())
	for i, s := range d.Sizes {
		c.size(entry("size", i, "bytes"), s.Bytes, minObject, maxObject)
		if s.UpTo != "" {
			c.size(entry("size", i, "up_to"), s.UpTo, s.Bytes.bytes(), maxObject)
		}
	}
	if h := d.Humongous; h != nil {
		c.number("humongous.share", h.Share, 1e-6, 0.99)
		c.size("humongous.bytes", h.Bytes, minHumongous, maxObject)
		c.count("humongous.live", h.Live, 0, 1_000_000)
	}
	if b := d.Burst; b != nil {
		c.count("burst.every", b.Every, 2, maxOps)
		c.count("burst.ops", b.Ops, 1, b.Every-1)
		c.number("burst.factor", b.Factor, 1, 1000)
	}
	d.checkLifetimes(&c)
	return c.err
}

func (d *Definition) checkLifetimes(c *checker) {
	c.shares("lifetime", d.lifetimeShares())
	for i, l := range d.Lifetimes {
		key := func(name string) string { return entry("lifetime", i, name) }
		c.count(key("ops"), l.Ops, 0, maxOps)
		c.require(!l.Forever || l.Ops == 0, key("forever"), "contradicts ops: remove one of them")
		c.require(!l.Fixed || l.Ops > 0, key("fixed"), "needs a lifetime: give ops above 0")
		c.require(!l.Shared || l.Ops > 0, key("shared"), "needs a lifetime: give ops above 0")
		c.require(!l.Shared || !l.Fixed, key("fixed"), "cannot hold for shared objects, which any mutator may replace: remove one of them")
		kept := d.kept(i)
		c.require(l.Ops == 0 || 0.5 <= kept && kept <= maxKept, key("ops"), fmt.Sprintf("would keep %.3g objects alive: change it or the share, to keep 1 to %d", kept, maxKept))
	}
	temporary := d.temporaryShare()
	c.require(d.NonEscaping <= temporary+1e-9, "non_escaping", fmt.Sprintf("is %g, but an object that outlives its operation escapes: give at most %.4g, the share with ops = 0", d.NonEscaping, temporary))
}
