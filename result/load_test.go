package result_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

func save(tb testing.TB, text string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "result.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func marshal[T any](tb testing.TB, value T) string {
	tb.Helper()
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func TestASavedResultLoadsWhateverSavedIt(t *testing.T) {
	saved, err := result.Load("../testdata/released/result.json")
	if err != nil {
		t.Fatal(err)
	}
	r := saved.Runs[0]
	want := marshal(t, r)
	comparison := save(t, marshal(t, result.Comparison{Format: result.Format, Runs: []*result.Result{r}}))
	for _, as := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		text, err := as.NewEncoder().String(strings.ReplaceAll(want, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		c, err := result.Load(save(t, text), comparison)
		if err != nil || len(c.Runs) != 1 || c.Copies != 1 || marshal(t, c.Runs[0]) != want {
			t.Errorf("%v: %+v, %v", as, c, err)
		}
	}
}

func TestABadFileIsRefusedWithItsNameAndTheCause(t *testing.T) {
	const head = `{"format": 1, "collector": "g1", "workload": "lru", "seconds": 1, "stalls": {}, `
	for text, want := range map[string]string{
		``:                                       "not a saved result",
		"{\n\"format\": 1,\n oops":               "line 3",
		`[1]`:                                    "not an object",
		`{}`:                                     `no "format"`,
		`{"format": 2, "runs": "reshaped"}`:      "format 2 is newer",
		`{"format": 1, "runs": [{"format": 2}]}`: "run 1: format 2 is newer",
		`{"format": 1, "runs": []}`:              "is empty",
		`{"format": 1, "runs": [null]}`:          "null",
		`{"format": 1, "seconds": "2"}`:          `"seconds" cannot be a JSON string`,
		`{"format": 1, "collector": "a", "workload": "b"}`:                      `"seconds" is missing`,
		`{"format": 1, "runs": [{"collector": 2}]}`:                             `"runs.collector" cannot be a JSON number`,
		head + `"pauses": {}, "latency": {"histogram": "AAAA"}}`:                "histogram too short",
		head + `"pauses": {"count": 3}}`:                                        `counts 3 pauses`,
		head + `"pauses": {}, "latency": {"count": 1}}`:                         `no "histogram"`,
		head + `"pauses": {}, "events": [{"kind": "nap"}]}`:                     `unknown kind "nap"`,
		head + `"pauses": {}, "events": [{"kind": "pause", "seconds": -1}]}`:    "out of range",
		head + `"pauses": {}, "events": [{"kind": "pause", "seconds": 1e300}]}`: "out of range",
		head + `"pauses": {}, "events": [{"kind": "pause", "seconds": "1"}]}`:   `"events.seconds" cannot be a JSON string`,
		head + `"pauses": {}, "reference_bytes": 6}`:                            "neither 4 nor 8",
		head + `"pauses": {}, "definition": 1}`:                                 `"definition" is not`,
	} {
		path := save(t, text)
		if _, err := result.Load(path); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%s: want %q, got %v", text, want, err)
		}
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	path := save(t, "")
	if err := os.Truncate(path, int64(result.MaxFileSize)+1); err != nil {
		t.Fatal(err)
	}
	if _, err := result.Load(path); err == nil || !strings.Contains(err.Error(), "1GiB at most") {
		t.Error(err)
	}
}

func BenchmarkLoad(b *testing.B) {
	const pauses = 100_000
	text := marshal(b, result.Result{
		Format: result.Format, Spec: result.Spec{Collector: "g1", Workload: "lru"}, Seconds: 1,
		Pauses: &result.Summary{Count: pauses}, Stalls: &result.Summary{},
		Events: slices.Repeat(result.Events{{Kind: metrics.Pause, Name: "Pause Remark", Start: result.Seconds(0.123456789).Moment(), Duration: 30 * time.Microsecond}}, pauses),
	})
	path := save(b, text)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := result.Load(path); err != nil {
			b.Fatal(err)
		}
	}
}
