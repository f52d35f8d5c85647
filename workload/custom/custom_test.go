package custom

import (
	"encoding/json"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/gclab/collector"
	"example.com/gclab/collector/collectortest"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/heap"
	"example.com/gclab/metrics"
	"example.com/gclab/mutator"
	"example.com/gclab/workload"
)

const (
	plain = `format = 1
live_set = "256KiB"
objects_per_op = 10.5
reads_per_op = 2
writes_per_op = 0.25
non_escaping = 0.3
size = [{share = 0.8, bytes = 24}, {share = 0.2, bytes = 100, up_to = "1k"}]
lifetime = [
	{share = 0.6, ops = 0}, {share = 0.1, ops = 300}, {share = 0.1, ops = 200, fixed = true},
	{share = 0.18, ops = 500, shared = true}, {share = 0.02, forever = true},
]
burst = {every = 100, ops = 10, factor = 4}
`
	everything = plain + `humongous = {share = 0.2, bytes = "600KiB", live = 1}`
)

func compile(tb testing.TB, text string) workload.Workload {
	tb.Helper()
	d, err := read("test.toml", strings.NewReader(text))
	if err != nil {
		tb.Fatal(err)
	}
	w, err := d.Workload()
	if err != nil {
		tb.Fatal(err)
	}
	return w
}

func params(w workload.Workload, ops uint64, mutators int) workload.Params {
	return workload.Params{Size: w.Defaults.Size, Ops: collectortest.Scaled(ops), Mutators: mutators, Seed: 1}
}

func roomy(tb testing.TB) *collectortest.Heap {
	tb.Helper()
	return collectortest.StartUnverified(tb, g1.Design(), collector.Config{Heap: 64 * heap.MiB})
}

func TestTheChecksumDependsOnlyOnTheParameters(t *testing.T) {
	w := compile(t, everything)
	p := params(w, 12_000, 3)
	want := roomy(t).Checksum(w, p)
	for _, design := range []collector.Design{g1.Design(), zgc.Design()} {
		h := collectortest.Start(t, design, collector.Config{Heap: 32 * heap.MiB})
		collecting := w
		collecting.Prepare = func(m *mutator.Mutator, size int) workload.Program {
			program := w.Prepare(m, size)
			return func(m *mutator.Mutator, random workload.Random) workload.Part {
				defer m.Collect(mutator.Full) // so that objects move in a cut-down run too
				return program(m, random)
			}
		}
		if got := h.Checksum(collecting, p); got != want || len(h.Events(metrics.Pause)) == 0 {
			t.Errorf("%s gives %x, want %x after some pauses", design.Name, got, want)
		}
	}
	if p.Seed++; roomy(t).Checksum(w, p) == want {
		t.Error("another seed gives the same checksum")
	}
}

func TestScalarReplacementSavesMemoryAndChangesNoResult(t *testing.T) {
	run := func(share string) (checksum uint64, allocated float64) {
		w, h := compile(t, strings.Replace(plain, "non_escaping = 0.3", "non_escaping = "+share, 1)), roomy(t)
		p := params(w, 20_000, 1)
		p.Size = 1
		return h.Checksum(w, p), float64(h.Count("allocated_bytes"))
	}
	without, all := run("0")
	with, fewer := run("0.6")
	// The tables that start full count on both sides.
	if saved := 1 - fewer/all; with != without || saved < 0.4 || saved > 0.62 {
		t.Errorf("the checksum goes from %x to %x, and %.0f%% of the bytes are saved", without, with, 100*saved)
	}
}

func TestARunAchievesWhatWasAsked(t *testing.T) {
	w, h := compile(t, everything), roomy(t)
	ops := collectortest.Scaled[uint64](40_000)
	var figures []workload.Figure
	h.Do(func(m *mutator.Mutator) {
		part := w.Prepare(m, w.Defaults.Size)(m, workload.NewRandom(1))
		if figures = w.Figures([]workload.Part{part}); len(figures) != 1 {
			t.Errorf("before any operation, it claims %v", figures)
		}
		for i := range ops {
			part.Op(i)
		}
		part.Finish()
		figures = w.Figures([]workload.Part{part})
	})
	if len(figures) != 19 {
		t.Errorf("there are %d figures", len(figures))
	}
	for _, f := range figures {
		tolerance := 0.05 * math.Sqrt(40_000/float64(ops))
		if f.Name == "Humongous bytes" {
			tolerance = 0.04 * 40_000 / float64(ops) // one array more or less
		}
		if !(math.Abs(f.Achieved/f.Asked-1) <= tolerance) {
			t.Errorf("%s: asked for %g, achieved %g", f.Name, f.Asked, f.Achieved)
		}
	}
}

// The heap is the judge here, not the workload's own counts. ZGC counts live bytes
// exactly, where G1 includes the gaps in a dense region.
func TestTheHeapHoldsWhatWasAsked(t *testing.T) {
	const start = "format = 1\nlive_set = '64KiB'\nobjects_per_op = 2\nwrites_per_op = 1\nsize = [{share = 1, bytes = 1016}]\n[[lifetime]]\nshare = 1\n"
	const graph, object = 64 * heap.KiB, heap.KiB // with its slot in a table
	for lifetime, want := range map[string]heap.Size{
		"ops = 0": graph, "ops = 100": graph + 200*object, "ops = 50\nfixed = true": graph + 100*object,
		"ops = 100\nshared = true": graph + 200*object, "forever = true": graph + 2000*1016 + 2*sizeOf(leakChunk),
		"ops = 0\n[humongous]\nshare = 0.5\nbytes = '100k'\nlive = 3": graph + 300*heap.KiB,
	} {
		w, h := compile(t, start+lifetime), collectortest.Start(t, zgc.Design(), collector.Config{Heap: 32 * heap.MiB})
		h.Do(func(m *mutator.Mutator) {
			m.Collect(mutator.Full)
			before := h.Live(m)
			part := w.Prepare(m, w.Defaults.Size)(m, workload.NewRandom(1))
			for i := range uint64(1000) {
				part.Op(i)
			}
			m.Collect(mutator.Full)
			if got := h.Live(m) - before; got < want || got > want+heap.KiB {
				t.Errorf("%q keeps %d bytes, want %d", lifetime, got, want)
			}
		})
	}
}

func TestShippedFilesSurviveJSON(t *testing.T) {
	paths, _ := filepath.Glob("../../examples/workloads/*.toml")
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	for _, path := range paths {
		d, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		var sent Definition
		if text, _ := json.Marshal(d); json.Unmarshal(text, &sent) != nil || !reflect.DeepEqual(&sent, d) {
			t.Errorf("%s arrives as %+v", path, sent)
		}
		if w, err := sent.Workload(); err != nil || w.Name+".toml" != filepath.Base(path) {
			t.Errorf("%s is called %q: %v", path, w.Name, err)
		}
	}
	if _, err := new(Definition).Workload(); err == nil {
		t.Error("an empty definition passes")
	}
}

func TestImpossibleValuesNameTheFileTheKeyAndTheFix(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`live_set = "256KiB"`, "", `live_set is missing: give a size from "1KiB" to "32GiB"`},
		{`"256KiB"`, `"1,5g"`, `live_set is "1,5g": give a size`},
		{`"256KiB"`, `-4096`, `live_set is "-4096"`},
		{`"256KiB"`, `[1]`, `live_set has the wrong type`},
		{"objects_per_op = 10.5", "", "objects_per_op is missing"},
		{"reads_per_op = 2", "reads_per_op = nan", "reads_per_op is NaN: give 0 to 1000000"},
		{"reads_per_op", "reads", `unknown key "reads"`},
		{"reads_per_op = 2", "name = ''", `name is ""`},
		{"0.3", "0.7", "non_escaping is 0.7, but an object that outlives its operation escapes: give at most 0.6"},
		{"share = 0.8", "share = 80", "size.share in [[size]] number 1 is 80"},
		{"share = 0.8", "share = 0.7", "size.share adds up to 0.9"},
		{"bytes = 24", "bytes = 16", `size.bytes in [[size]] number 1 is "16": give a size from "24B"`},
		{`"1k"`, "50", `size.up_to in [[size]] number 2 is "50": give a size from "100B"`},
		{"size = [", "# ", "[[size]] appears 0 times"},
		{"ops = 300", "ops = 999_000_000_000", "lifetime.ops in [[lifetime]] number 2 would keep"},
		{"shared = true", "shared = true, fixed = true", "lifetime.fixed in [[lifetime]] number 4 cannot hold"},
		{"forever = true", "forever = true, ops = 9", "contradicts ops"},
		{"ops = 0", "shared = true", "lifetime.shared in [[lifetime]] number 1 needs a lifetime"},
		{"ops = 10,", "ops = 100,", "burst.ops is 100: give 1 to 99"},
		{"every = 100", "every = 0", "burst.every is 0"},
		{"{share = 0.2, bytes = \"600", "{share = 1, bytes = \"600", "humongous.share is 1"},
	} {
		_, err := read("mine.toml", strings.NewReader(strings.Replace(everything, c.from, c.to, 1)))
		if err == nil || !strings.HasPrefix(err.Error(), "mine.toml: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s for %s: %v, want %s", c.to, c.from, err, c.want)
		}
	}
}

func TestANameMayHaveCombiningMarks(t *testing.T) {
	for _, name := range []string{"cafe\u0301", "सेवा"} {
		if d, err := read(name+".toml", strings.NewReader(plain)); err != nil || d.Name != name {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func BenchmarkOp(b *testing.B) {
	w := compile(b, strings.Replace(plain, "forever = true", "ops = 0", 1))
	roomy(b).Do(func(m *mutator.Mutator) {
		part := w.Prepare(m, w.Defaults.Size)(m, workload.NewRandom(1))
		b.ReportAllocs()
		b.ResetTimer()
		for i := range uint64(b.N) {
			part.Op(i)
		}
	})
}
