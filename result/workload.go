package result

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
)

// Definition is a workload file as a compact JSON object, or empty for a built-in
// workload. Only a run needs to understand it: a report just tells one from another.
type Definition string

// MarshalJSON implements [json.Marshaler].
func (d Definition) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(d, "null")), nil }

// UnmarshalJSON implements [json.Unmarshaler].
func (d *Definition) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	if !bytes.HasPrefix(text, []byte("{")) {
		return errors.New(`"definition" is not a JSON object`)
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, text)
	*d = Definition(compact.String())
	return err
}

// Figure is one thing that was asked of a workload, beside what a run achieved.
type Figure struct {
	Name     string  `json:"name"`
	Unit     Unit    `json:"unit"`
	Asked    float64 `json:"asked"`
	Achieved float64 `json:"achieved"`
}

// Unit says how to show a [Figure]. Any but these is a plain number.
type Unit string

// The units.
const (
	Bytes Unit = "bytes"
	Share Unit = "share" // from 0 to 1
)
