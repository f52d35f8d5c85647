package cli

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/pflag"
)

// output is where a command's result goes.
type output struct {
	json *optional[bool]
	file destination
}

func addOutputFlags(flags *pflag.FlagSet) output {
	return output{addSwitch(flags, "json", "print the result as JSON"), addDestination(flags, "out", "save the result as JSON")}
}

func (o output) check() error {
	switch {
	case !o.file.given:
		return nil
	case o.file.value == standardOutput:
		return errors.New("--out takes a file: --json prints the result")
	}
	return probe(o.file.value)
}

func (o output) withoutFile() output {
	return output{o.json, destination{optional: &optional[string]{}}}
}

// deliver saves and prints a result. If either fails, the other is still done.
func deliver[T any](o output, stdout io.Writer, measured T, render func(T) string) (err error) {
	var text []byte
	if o.file.given || o.json.value {
		if text, err = json.MarshalIndent(measured, "", "  "); err != nil {
			return err
		}
		text = append(text, '\n')
	}
	if o.file.given {
		err = save(o.file.value, text)
	}
	if !o.json.value {
		text = []byte(render(measured))
	}
	_, printing := stdout.Write(text)
	return errors.Join(err, printing)
}
