package jvmlog

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

// totals is what must not depend on how a log was decorated, saved or mixed.
func totals(l *Log) string {
	r := l.Result
	return fmt.Sprint(r.Collector, r.Pauses, r.Stalls, r.SafepointWaits, r.Events.Of(metrics.Concurrent).Lengths(), r.PeakHeap, r.Heap, l.Unread)
}

func TestEveryFormOfALogGivesTheSameTotals(t *testing.T) {
	const decorators = `^(\[[^\]]*\])+ `
	forms := map[string]func(string) string{
		"no decorators":   func(s string) string { return replace(s, decorators, "") },
		"a host name":     func(s string) string { return replace(s, `\[info\]`, "[web-1.example.org][4711][info]") },
		"decimal commas":  func(s string) string { return replace(s, `(\d)\.(\d+(ms|s| seconds))`, "$1,$2") },
		"CRLF":            func(s string) string { return replace(s, `\n`, "\r\n") },
		"CR":              func(s string) string { return replace(s, `\n`, "\r") },
		"no-break spaces": func(s string) string { return replace(s, ` `, "\u00a0") },
		"a BOM":           func(s string) string { return "\uFEFF" + s },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
		"a program's lines": func(s string) string {
			return replace(s, `\n`, "\n[12ms] [main] Pause requested, GC(s) \xff\nUsing cache\n")
		},
		"unfinished lines":    func(s string) string { return replace(s, `^\[`, "[main] working...[") },
		"no final newline":    func(s string) string { return strings.TrimSuffix(s, "\n") },
		"a cut-off pause":     func(s string) string { return s + "[9.000s][info][gc] GC(99) Pause Full (System.gc()) 1M->1M(2M) 12.3" },
		"a cut-off safepoint": func(s string) string { return s + `Safepoint "G1PauseRemark", Reaching safepoint: 1 ns, Total: 27` },
	}
	for name := range samples {
		for _, clean := range []string{sample(t, name), withoutSafepoints(sample(t, name))} {
			want := totals(read(t, clean))
			for form, change := range forms {
				if got := totals(read(t, change(clean))); got != want {
					t.Errorf("%s with %s:\n%s, want\n%s", name, form, got, want)
				}
			}
		}
	}
}

func TestEveryClockGivesTheSameTimes(t *testing.T) {
	text := sample(t, "g1-21-decorated")
	want := read(t, text).Result
	for clock := range 7 {
		got := read(t, replace(text, fmt.Sprintf(`^(?:\[.*?\]){%d}(\[.*?\]).*?\] `, clock), "$1 ")).Result
		apart := func(a, b float64) bool { return max(a-b, b-a) > 0.002 }
		if apart(float64(got.Seconds), float64(want.Seconds)) || apart(float64(result.Elapsed(got.Events[3].Start)), float64(result.Elapsed(want.Events[3].Start))) {
			t.Errorf("clock %d: %v s with a start at %v, want %v and %v", clock, got.Seconds, got.Events[3].Start, want.Seconds, want.Events[3].Start)
		}
		if dated := clock == 0 || clock == 1 || clock == 3; got.Started.IsZero() == dated || dated && apart(got.Started.Sub(want.Started).Seconds(), 0) {
			t.Errorf("clock %d: started at %v, want %v", clock, got.Started, want.Started)
		}
	}
}

func TestAnEnclosedPauseShowsWithoutStartLines(t *testing.T) {
	for name, text := range map[string]string{
		"Pause Full":   "GC(3) Pause Full (Allocation Failure) 18M->14M(23M) 23.270ms\nGC(2) Pause Young (Allocation Failure) 18M->14M(23M) 30.000ms\n",
		"Pause Remark": "[0.120s] GC(8) Pause Young (CMS Final Remark) 11M->11M(15M) 20.000ms\n[0.130s] GC(7) Pause Remark 11M->11M(15M) 30.000ms\n",
	} {
		if r := read(t, text).Result; len(r.Events) != 1 || r.Events[0].Name != name || r.Pauses.Total != 0.03 {
			t.Errorf("%s: %+v", name, r.Events)
		}
	}
}

func TestUnknownFormsAreCountedAndShown(t *testing.T) {
	log := read(t, `[1s] GC(0) Pause Novel (Yet) 30.000ms
[2s] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 15M->11M(32M) 13 millis
[3s] GC(2) Nursery: Pause Copy 1.000ms
[4s] Pause Copy 1.000ms
[5s] Safepoint "G1PauseRemark", Whole: 5 us
[6s] Allocation Stall (main) a while
`)
	notes := strings.Join(log.Notes(), "\n")
	if log.Result.Pauses.Total != 0.03 || !strings.Contains(notes, "totals: 5.") || !strings.Contains(notes, `gc.log:2: "Pause Young`) {
		t.Errorf("paused for %v s, with the notes\n%s", log.Result.Pauses.Total, notes)
	}
}

func TestShortPausesAddUp(t *testing.T) {
	if r := read(t, strings.Repeat("GC(0) Pause Mark End 0.030ms\n", 1000)).Result; r.Pauses.Total != 0.03 || r.Stalls != nil || r.Measured() {
		t.Errorf("pauses of %v s and the stalls %v, in %v s", r.Pauses.Total, r.Stalls, r.Seconds)
	}
}

func TestASafepointTakesOnlyThePausesThatFitInIt(t *testing.T) {
	log := read(t, `[1s] GC(0) Pause Young (Allocation Failure) 8M->8M(30M) 16.000ms
[2s] GC(1) Pause Young (Allocation Failure) 8M->8M(30M) 9.000ms
[2s] Total time for which application threads were stopped: 0.0100000 seconds, Stopping threads took: 0.0000216 seconds
`)
	if r := log.Result; r.Pauses.Total != 0.026 || r.SafepointWaits != nil || !strings.HasPrefix(log.Notes()[0], "1 of 2 pauses") {
		t.Errorf("%+v, with the notes %q", r.Pauses, log.Notes())
	}
}

func TestRefusalsNameTheFlags(t *testing.T) {
	for text, want := range map[string]error{
		sample(t, "refused/zgc-21-plain"): ErrNoPauses, sample(t, "refused/parallel-8"): ErrJDK8, sample(t, "refused/g1-8"): ErrJDK8,
		"": ErrNotALog, "name,value\n": ErrNotALog,
	} {
		if _, err := Read("gc.log", strings.NewReader(text)); !errors.Is(err, want) || !strings.Contains(err.Error(), "-Xlog:gc*,safepoint") {
			t.Errorf("%.40q: %v, want %v", text, err, want)
		}
	}
}

func TestALineMayBeAsLongAsTheLimit(t *testing.T) {
	rest := strings.Repeat("x", int(maxLine)) + "\nGC(0) Pause Remark 1ms\n"
	read(t, "\n"+rest)
	if _, err := Read("gc.log", strings.NewReader("\nx"+rest)); err == nil || !strings.Contains(err.Error(), "gc.log:2: a line may be 1MiB") {
		t.Errorf("a longer line gives %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for name := range samples {
		text := sample(f, name)
		f.Add(text[:600])
		f.Add(text[len(text)/2:][:1200])
	}
	f.Fuzz(func(t *testing.T, text string) {
		logs, err := Read("gc.log", strings.NewReader(text))
		if (err == nil) == (len(logs) == 0) {
			t.Fatalf("%d runs and the error %v", len(logs), err)
		}
		for _, log := range logs {
			r := log.Result
			if _, err := json.Marshal(r); err != nil || r.Pauses.Count < max(1, log.SafepointTimed) || r.Pauses.Total < r.Pauses.Max || r.Seconds < 0 {
				t.Errorf("%+v in %v s, with the notes %q: %v", r.Pauses, r.Seconds, log.Notes(), err)
			}
			for i, e := range r.Events {
				if e.Start.Before(r.Events[max(0, i-1)].Start) || result.Elapsed(e.Start) < 0 || e.SafepointWait > e.Duration || e.Kind == metrics.Pause && !strings.Contains(e.Name, "Pause") {
					t.Errorf("event %d is %+v", i, e)
				}
			}
		}
	})
}
