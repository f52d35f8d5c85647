// Package tomlfile reads the TOML files that users write. It is strict: an unknown
// key or a wrong type is an error that names the line, the key and the fix.
//
// Every file has a key "format", the version of its layout, which is checked first.
package tomlfile

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize bounds a file, in bytes, and so also a line.
const maxSize = 64 << 10

// Decode reads a file of a format from 1 to newest into a struct whose fields all
// have toml tags, "format" among them. Fields keep their values if their keys are missing.
func Decode[T any](file io.Reader, newest int, into *T) error {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSize+1))
	if err != nil {
		return err
	}
	if len(text) > maxSize {
		return fmt.Errorf("the file is over the limit of %d KiB", maxSize>>10)
	}
	// A newer format may have changed anything else.
	var head struct {
		Format int `toml:"format"`
	}
	switch err := toml.Unmarshal(text, &head); {
	case err != nil:
		return explain(err, string(text), reflect.TypeFor[T]())
	case head.Format < 1:
		return fmt.Errorf("format is missing: begin the file with format = %d", newest)
	case head.Format > newest:
		return fmt.Errorf("format %d is newer than this build, which reads up to format %d", head.Format, newest)
	}
	err = toml.NewDecoder(strings.NewReader(string(text))).DisallowUnknownFields().Decode(into)
	return explain(err, string(text), reflect.TypeFor[T]())
}

func explain(err error, text string, root reflect.Type) error {
	fault, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := fault.Position()
	key := fault.Key()
	found, depth := follow(root, key)
	if _, unknown := errors.AsType[*toml.StrictMissingError](err); unknown && depth < len(key) {
		return fmt.Errorf("line %d: unknown key %q: use one of %s", line, strings.Join(key, "."), strings.Join(keys(found), ", "))
	}
	problem := strings.TrimPrefix(fault.Error(), "toml: ")
	// A list of tables in single brackets fails only at the second of them.
	singleBrackets := found.Kind() == reflect.Slice && strings.HasPrefix(problem, "table ")
	if len(key) > 0 && depth == len(key) && (singleBrackets || strings.HasPrefix(problem, "cannot ")) {
		return fmt.Errorf("line %d: %s has the wrong type: give %s", line, strings.Join(key, "."), expected(found, key[depth-1]))
	}
	return fmt.Errorf("line %d, %.80q: %s", line, strings.TrimSpace(strings.Split(text, "\n")[line-1]), problem)
}

// follow goes down a dotted key as far as it is known, and returns the type there.
func follow(t reflect.Type, key toml.Key) (found reflect.Type, depth int) {
	for ; depth < len(key); depth++ {
		i := slices.Index(keys(t), key[depth])
		if i < 0 {
			break
		}
		t = inner(t).Field(i).Type
	}
	return t, depth
}

func inner(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

func keys(table reflect.Type) (names []string) {
	if table = inner(table); table.Kind() == reflect.Struct {
		for field := range table.Fields() {
			names = append(names, field.Tag.Get("toml"))
		}
	}
	return names
}

func expected(t reflect.Type, name string) string {
	switch list, kind := t.Kind() == reflect.Slice, inner(t).Kind(); {
	case list && kind == reflect.Struct:
		return "tables, each under [[" + name + "]]"
	case list:
		return "a list in brackets, each item " + expected(t.Elem(), name)
	case kind == reflect.Struct || kind == reflect.Map:
		return "one table, under [" + name + "]"
	case kind == reflect.String:
		return "text in quotes"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Float64:
		return "a number, without quotes"
	}
	return "a whole number, without quotes"
}
