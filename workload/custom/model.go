package custom

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/gclab/heap"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

// Workload checks the definition, which must not change afterwards, and returns its workload.
func (d *Definition) Workload() (workload.Workload, error) {
	if err := d.check(); err != nil {
		return workload.Workload{}, fmt.Errorf("workload %.80q: %w", d.Name, err)
	}
	model := newModel(d)
	return workload.Workload{
		Name: d.Name, Summary: d.Summary, SizeMeaning: "KiB in the long-lived graph",
		Defaults: workload.Params{Size: int(d.LiveSet.bytes() / heap.KiB), Ops: uint64(d.Ops), Mutators: d.Mutators, Seed: 1},
		MaxSize:  int(maxLiveSet / heap.KiB),
		Prepare: func(m *mutator.Mutator, size int) workload.Program {
			shared := model.prepareShared(m)
			return func(m *mutator.Mutator, random workload.Random) workload.Part {
				return specialised(m).start(model, random, heap.Size(size)*heap.KiB, shared)
			}
		},
		Figures: model.figures,
	}, nil
}

// A model is a definition in the whole numbers that operations use.
type model struct {
	*Definition
	sizes, lifetimes choice
	lengths          []lengthRange
	// pointers is the odds of an object's holding references, and replaced those of a temporary's not escaping.
	pointers, replaced odds
	calm, burst        work
	// A humongous array follows each humongousGap bytes of other objects.
	humongousLength int
	humongousGap    heap.Size
}

func newModel(d *Definition) *model {
	m := &model{
		Definition: d, sizes: newChoice(d.sizeShares()), lifetimes: newChoice(d.lifetimeShares()),
		pointers: oddsOf(d.PointerShare), calm: d.work(1), humongousGap: math.MaxUint64,
	}
	if d.NonEscaping > 0 {
		m.replaced = oddsOf(d.NonEscaping / d.temporaryShare())
	}
	for _, s := range d.Sizes {
		least := lengthOf(s.Bytes.bytes())
		m.lengths = append(m.lengths, lengthRange{least, lengthOf(cmp.Or(s.UpTo, s.Bytes).bytes()) - least + 1})
	}
	if h := d.Humongous; h != nil {
		m.humongousLength = lengthOf(h.Bytes.bytes())
		m.humongousGap = heap.Size(float64(sizeOf(m.humongousLength)) * (1 - h.Share) / h.Share)
	}
	if d.Burst != nil {
		m.burst = d.work(d.Burst.Factor)
	}
	return m
}

// lengthRange is the lengths of a size class: count of them, from least.
type lengthRange struct{ least, count int }

// drawLength takes 64 random bits.
func (m *model) drawLength(bits uint64) (class, length int) {
	class = m.sizes.pick(uint32(bits))
	r := m.lengths[class]
	return class, r.least + int((bits>>32)*uint64(r.count)>>32)
}

func (m *model) meanSize() (mean float64) {
	shares := normalised(m.sizeShares())
	for i, r := range m.lengths {
		// The conversion forbids a fused multiply-add, which would make checksums differ between processors.
		mean += float64(shares[i] * float64(sizeOf(r.least)+sizeOf(r.least+r.count-1)))
	}
	return mean / 2
}

func (d *Definition) sizeShares() (shares []float64) {
	for _, s := range d.Sizes {
		shares = append(shares, s.Share)
	}
	return shares
}

func (d *Definition) lifetimeShares() (shares []float64) {
	for _, l := range d.Lifetimes {
		shares = append(shares, l.Share)
	}
	return shares
}

func normalised(shares []float64) []float64 {
	sums := floats.CumSum(make([]float64, len(shares)), shares)
	for i := range shares {
		shares[i] /= sums[len(sums)-1]
	}
	return shares
}

func (d *Definition) temporaryShare() (total float64) {
	for i, share := range normalised(d.lifetimeShares()) {
		if d.Lifetimes[i].temporary() {
			total += share
		}
	}
	return total
}

// meanLoad is an operation's mean work, as a multiple of that outside bursts.
func (d *Definition) meanLoad() float64 {
	if b := d.Burst; b != nil {
		return 1 + (b.Factor-1)*float64(b.Ops)/float64(b.Every)
	}
	return 1
}

// kept is how many objects of a lifetime are alive at once: by Little's law, their rate times their lifetime.
func (d *Definition) kept(lifetime int) float64 {
	return d.ObjectsPerOp * d.meanLoad() * normalised(d.lifetimeShares())[lifetime] * float64(d.Lifetimes[lifetime].Ops)
}

// odds is a probability, in units of 2⁻³².
type odds uint64

func oddsOf(probability float64) odds { return odds(math.Round(probability * (1 << 32))) }

func (o odds) met(bits uint32) bool { return odds(bits) < o }

// A choice is the running odds of each alternative but the last.
type choice []odds

func newChoice(shares []float64) (c choice) {
	for _, sum := range floats.CumSum(shares, normalised(shares))[:len(shares)-1] {
		c = append(c, oddsOf(sum))
	}
	return c
}

// pick counts without branches, which would be mispredicted by design.
func (c choice) pick(bits uint32) (i int) {
	for _, o := range c {
		i += int((o - 1 - odds(bits)) >> 63)
	}
	return i
}

// A rate is a count for each operation, in fixed point, so that fractions carry over exactly.
type rate uint64

const rateUnit = 1 << 30

// take adds one operation's worth to what is owed, and returns the whole part.
func (owed *rate) take(r rate) uint64 {
	*owed += r
	whole := *owed / rateUnit
	*owed %= rateUnit
	return uint64(whole)
}

type work struct{ objects, reads, writes rate }

func (d *Definition) work(factor float64) work {
	of := func(perOp float64) rate { return rate(math.Round(perOp * factor * rateUnit)) }
	return work{of(d.ObjectsPerOp), of(d.ReadsPerOp), of(d.WritesPerOp)}
}
