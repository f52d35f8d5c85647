package result

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// LimitForm describes a [LatencyLimit] as text.
const LimitForm = "a percentile and a time, such as p99=10ms"

// LatencyLimit is the most that a percentile of latency may be. The zero value is no limit.
type LatencyLimit struct {
	Percentile float64
	Most       time.Duration
}

func (l LatencyLimit) String() string { return fmt.Sprintf("p%v=%v", l.Percentile, l.Most) }

// MarshalText implements [encoding.TextMarshaler].
func (l LatencyLimit) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (l *LatencyLimit) UnmarshalText(text []byte) error {
	name, value, _ := strings.Cut(strings.ReplaceAll(string(text), " ", ""), "=")
	percentile, badName := strconv.ParseFloat(strings.TrimPrefix(name, "p"), 64)
	most, badValue := time.ParseDuration(value)
	if badName != nil || badValue != nil || !within(percentile, 1, 100) || most <= 0 {
		return fmt.Errorf("%.40q is not a latency limit: give %s", text, LimitForm)
	}
	*l = LatencyLimit{percentile, most}
	return nil
}

// MetBy reports whether open loops kept up with their rate, within the limit.
func (l LatencyLimit) MetBy(p *Pool) bool {
	return p.Latency.Count > 0 && p.Sustained() && time.Duration(p.Latencies().ValueAtPercentile(l.Percentile)) <= l.Most
}
