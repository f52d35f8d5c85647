package tomlfile

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type recipe struct {
	Format int    `toml:"format"`
	Name   string `toml:"name"`
	Steps  []struct {
		Count int     `toml:"count"`
		Share float64 `toml:"share"`
	} `toml:"step"`
	Oven *struct {
		On bool `toml:"on"`
	} `toml:"oven"`
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const text = "format = 1\nname = \"crêpe\"\n[[step]]\nshare = 2\n"
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\uFEFF" + text, wide, strings.ReplaceAll(text, "\n", "\r\n")} {
		var r recipe
		if err := Decode(strings.NewReader(saved), 1, &r); err != nil || r.Name != "crêpe" || r.Steps[0].Share != 2 {
			t.Errorf("%q gives %+v: %v", saved, r, err)
		}
	}
}

func TestErrorsNameTheLineTheKeyAndTheFix(t *testing.T) {
	const start = "format = 1\n"
	for text, want := range map[string]string{
		"":                                   "begin the file with format = 1",
		"format = 2\nnovel = 1":              "format 2 is newer",
		`format = "1"`:                       "line 1: format has the wrong type: give a whole number",
		start + "title = 1":                  `line 2: unknown key "title": use one of format, name, step, oven`,
		start + "[[step]]\nshar = 1":         `line 3: unknown key "step.shar": use one of count, share`,
		start + "step = [{shar = 1}]":        `shar": use one of`,
		start + "[stove]\non = true":         `line 2: unknown key "stove"`,
		start + "name = 3":                   "line 2: name has the wrong type: give text in quotes",
		start + "[[step]]\ncount = 1.5":      "line 3: step.count has the wrong type: give a whole number",
		start + "[[step]]\nshare = '5%'":     "line 3: step.share has the wrong type: give a number",
		start + "[oven]\non = 1":             "line 3: oven.on has the wrong type: give true or false",
		start + "[[oven]]\non = true":        "give one table, under [oven]",
		start + "[step]\n[step]":             "line 3: step has the wrong type: give tables, each under [[step]]",
		start + "step = 3":                   "give tables, each under [[step]]",
		start + "name = crepe":               `line 2, "name = crepe": `,
		start + "name = 'a'\nname = 'b'":     `line 3, "name = 'b'": `,
		start + strings.Repeat("#", maxSize): "over the limit of 64 KiB",
	} {
		if err := Decode(strings.NewReader(text), 1, &recipe{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: %v, want %s", text, err, want)
		}
	}
}
