package cli

import (
	"fmt"
	"strconv"
	"time"

	"github.com/docker/go-units"
	"github.com/spf13/pflag"

	"example.com/gclab/heap"
)

// optional is a flag's value, and whether the user gave one. Upper limits
// belong to package experiment; here only the form is checked, and zero is
// refused where it would be taken for "not given".
type optional[T comparable] struct {
	value T
	given bool
	// placeholder stands for the value in help, and expected describes it in errors.
	placeholder, expected string
	parse                 func(text string) (value T, ok bool)
}

// or returns the user's value, or the fallback.
func (o *optional[T]) or(fallback T) T {
	if o.given {
		return o.value
	}
	return fallback
}

// presume acts as if the user had given a value, unless they have.
func (o *optional[T]) presume(value T) { o.value, o.given = o.or(value), true }

// Set implements pflag.Value.
func (o *optional[T]) Set(text string) error {
	if o.value, o.given = o.parse(text); !o.given {
		return fmt.Errorf("expected %s", o.expected)
	}
	return nil
}

// Type implements pflag.Value.
func (o *optional[T]) Type() string { return o.placeholder }

// String implements pflag.Value.
func (o *optional[T]) String() string {
	if !o.given {
		return ""
	}
	return fmt.Sprint(o.value)
}

func positive[T ~int | ~int64 | ~float64](placeholder, expected string, parse func(string) (T, error)) *optional[T] {
	return &optional[T]{placeholder: placeholder, expected: expected, parse: func(text string) (T, bool) {
		value, err := parse(text)
		return value, err == nil && value > 0
	}}
}

func countValue() *optional[int] {
	return positive("N", "a whole number above zero, of 18 digits at most", strconv.Atoi)
}

func rateValue() *optional[float64] {
	return positive("N", "a number above zero", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

func durationValue() *optional[time.Duration] {
	return positive("TIME", "a time above zero with its unit, such as 10s", time.ParseDuration)
}

func sizeValue() *optional[heap.Size] {
	return &optional[heap.Size]{placeholder: "SIZE", expected: "a size above zero, such as 512m or 2g", parse: func(text string) (heap.Size, bool) {
		bytes, err := units.RAMInBytes(text)
		return heap.Size(bytes), err == nil && bytes > 0
	}}
}

func wholeValue() *optional[uint64] {
	return &optional[uint64]{placeholder: "N", expected: "a whole number from 0 to 2^64-1", parse: func(text string) (uint64, bool) {
		seed, err := strconv.ParseUint(text, 10, 64)
		return seed, err == nil
	}}
}

func textValue(placeholder, expected string) *optional[string] {
	return &optional[string]{placeholder: placeholder, expected: expected, parse: func(text string) (string, bool) {
		return text, text != ""
	}}
}

// switchValue needs its flag's NoOptDefVal set to "true".
func switchValue() *optional[bool] {
	return &optional[bool]{placeholder: "bool", expected: "true or false", parse: func(text string) (bool, bool) {
		on, err := strconv.ParseBool(text)
		return on, err == nil
	}}
}

func add[T comparable](flags *pflag.FlagSet, name string, value *optional[T], usage string) *optional[T] {
	flags.Var(value, name, usage)
	return value
}

func addSwitch(flags *pflag.FlagSet, name, usage string) *optional[bool] {
	value := add(flags, name, switchValue(), usage)
	flags.Lookup(name).NoOptDefVal = "true"
	return value
}
