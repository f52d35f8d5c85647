package result

import (
	"slices"
	"time"
)

// Summary describes a distribution of times. A percentile is the smallest
// sample that at least that share of the samples do not exceed.
type Summary struct {
	Count int64   `json:"count"`
	Total Seconds `json:"total_seconds"`
	P50   Seconds `json:"p50_seconds"`
	P99   Seconds `json:"p99_seconds"`
	P999  Seconds `json:"p999_seconds"`
	Max   Seconds `json:"max_seconds"`
}

// newSummary takes a function that returns the sample of a rank, from 1 to count.
func newSummary(count int64, total Seconds, ranked func(rank int64) time.Duration) Summary {
	if count == 0 {
		return Summary{}
	}
	at := func(perMille int64) Seconds { return SecondsOf(ranked((count*perMille + 999) / 1000)) }
	return Summary{Count: count, Total: total, P50: at(500), P99: at(990), P999: at(999), Max: at(1000)}
}

// Summarise sorts the samples, and describes them.
func Summarise(samples []time.Duration) Summary {
	slices.Sort(samples)
	var total time.Duration
	for _, sample := range samples {
		total += sample
	}
	return newSummary(int64(len(samples)), SecondsOf(total), func(rank int64) time.Duration { return samples[rank-1] })
}
