package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/gclab/result"
)

// absent stands for what was not measured.
const absent = "-"

// Plain makes text safe for a terminal, and for one line of it.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, s)
}

func count[T int | int64 | uint64](n T) string {
	return message.NewPrinter(language.English).Sprintf("%d", n)
}

// figure returns a number to three significant digits.
func figure(value float64) string {
	value = rounded(value)
	if value >= 1000 {
		return count(int64(value))
	}
	return decimal(value)
}

func rounded(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // it reads all that it writes
	return value
}

// timespan returns a time in the unit that suits it, so that none rounds to zero.
func timespan(s result.Seconds) string {
	if s == 0 {
		return "0"
	}
	value := rounded(float64(s))
	for _, unit := range []string{"s", "ms", "µs"} {
		if value >= 1 {
			return figure(value) + " " + unit
		}
		value = rounded(value * 1000)
	}
	return figure(math.Round(value)) + " ns"
}

func timeLabel(seconds float64) string { return timespan(result.Seconds(seconds)) }

func shareLabel(share float64) string { return figure(100*share) + "%" }

func percent(part, whole result.Seconds) string {
	return figure(100*float64(part/whole)) + "%"
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func present(parts ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}

func phrase(parts ...string) string { return strings.Join(present(parts...), ", ") }

// list joins items as prose does.
func list(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

func plural[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(n) + " " + noun + "s"
}

func exactRate(rate float64) string {
	if whole := int64(rate); float64(whole) == rate {
		return count(whole)
	}
	return fmt.Sprint(rate)
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
