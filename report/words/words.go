// Package words writes numbers, times and lists in the same way for every report.
package words

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/gclab/result"
)

// Absent stands for what was not measured.
const Absent = "-"

// Plain makes text safe for a terminal, and for one line of it.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, s)
}

// Count groups the digits of a whole number.
func Count[T int | int64 | uint64](n T) string {
	return message.NewPrinter(language.English).Sprintf("%d", n)
}

// Number returns a number to three significant digits.
func Number(value float64) string {
	value = rounded(value)
	if value >= 1000 {
		return Count(int64(value))
	}
	return Decimal(value)
}

func rounded(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // it reads all that it writes
	return value
}

// Timespan returns a time in the unit that suits it, so that none rounds to zero.
func Timespan(s result.Seconds) string {
	if s == 0 {
		return "0"
	}
	value := rounded(float64(s))
	for _, unit := range []string{"s", "ms", "µs"} {
		if value >= 1 {
			return Number(value) + " " + unit
		}
		value = rounded(value * 1000)
	}
	return Number(math.Round(value)) + " ns"
}

// TimeLabel is [Timespan] for an axis.
func TimeLabel(seconds float64) string { return Timespan(result.Seconds(seconds)) }

// ShareLabel returns a share of one as a percentage.
func ShareLabel(share float64) string { return Number(100*share) + "%" }

// Percent returns one time as a percentage of another.
func Percent(part, whole result.Seconds) string {
	return Number(100*float64(part/whole)) + "%"
}

// Either chooses between two phrases.
func Either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// Present leaves out the empty parts.
func Present(parts ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}

// Phrase joins the parts that are not empty with commas.
func Phrase(parts ...string) string { return strings.Join(Present(parts...), ", ") }

// Enumerate joins items as prose does.
func Enumerate(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Plural counts things whose plural ends in s.
func Plural[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// ExactRate returns a rate with all its digits.
func ExactRate(rate float64) string {
	if whole := int64(rate); float64(whole) == rate {
		return Count(whole)
	}
	return fmt.Sprint(rate)
}

// Decimal returns a number in full, with no exponent.
func Decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

var timeAndUnit = regexp.MustCompile(`(\d) ([nµm]?s)\b`)

// TieUnits puts tie in place of the space in each time, so that no line breaks there.
func TieUnits(text, tie string) string { return timeAndUnit.ReplaceAllString(text, "${1}"+tie+"$2") }

var unfitForAFile = regexp.MustCompile(`[^a-z0-9]+`)

// FileName reduces a name to small letters, digits and hyphens.
func FileName(name string) string {
	return strings.Trim(fmt.Sprintf("%.80s", unfitForAFile.ReplaceAllString(strings.ToLower(name), "-")), "-")
}

// Assignments returns NAME=VALUE for each entry, in the order of the names.
func Assignments(values map[string]string) []string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, name+"="+values[name])
	}
	return all
}
