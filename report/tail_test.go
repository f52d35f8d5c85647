package report_test

import (
	"testing"

	"example.com/gclab/report/internal/reporttest"

	"example.com/gclab/metrics"
	"example.com/gclab/result"
)

func delayedBy(collector string, cause result.Cause, nanoseconds int64) *result.Result {
	r := reporttest.Open(reporttest.Closed(collector, 10), nanoseconds)
	r.Latency.ByCause = map[result.Cause]result.PackedHistogram{cause: r.Latency.Histogram}
	return r
}

func TestATailNamesAWinnerOnlyIfTheLoserOwnsIt(t *testing.T) {
	paused := delayedBy("g1", result.InPause, 5e6)
	reporttest.Expect(t, compared(paused, delayedBy("zgc", result.Descheduled, 4e4)),
		"Collector's share of tail 100% 0% pauses 100% - off its core - 100%",
		"share of that tail was 0% under zgc and 100% under g1.", "noise is most of the tail under zgc", "zgc has the shorter tail.")
	reporttest.Expect(t, compared(paused, delayedBy("zgc", result.InGoCollector, 2e7)),
		"noise is most of the tail under zgc, so these runs do not show which", "!has the shorter tail")
	reporttest.Expect(t, compared(paused, delayedBy("zgc", result.InStall, 4e6)), "100% under zgc", "!noise", "!has the shorter tail")
}

func TestTheLongestPauseIsOfBothLoops(t *testing.T) {
	reporttest.Expect(t, compared(reporttest.Closed("g1", 1, reporttest.Events(metrics.Pause, 1, 0.01)), reporttest.Open(reporttest.Closed("g1", 10, reporttest.Events(metrics.Pause, 1, 0.03)), 1)),
		"The longest pause was 30 ms under g1.")
}

func TestRunsOfOneRoundCompareInPairs(t *testing.T) {
	var runs []*result.Result
	for i, seconds := range []result.Seconds{1, 2, 4} {
		runs = append(runs, reporttest.Closed("a", 1.1*seconds), reporttest.Closed("b", seconds))
		runs[2*i].Round, runs[2*i+1].Round = result.Round{Series: "s", Number: i + 1}, result.Round{Series: "s", Number: i + 1}
	}
	reporttest.Expect(t, compared(runs...), "1.10× ±0.0%", "b did 1.1 times as many")
	for i := 1; i < len(runs); i += 2 {
		runs[i].Round.Series = "another day's"
	}
	reporttest.Expect(t, compared(runs...), "no clear difference", "!1.10×")
}

func TestUnboundRunsSaySo(t *testing.T) {
	bound, taken := reporttest.Closed("g1", 1), reporttest.Closed("g1", 1)
	bound.Placement, taken.Placement = result.Bound, result.Taken
	reporttest.Expect(t, compared(bound, taken), "not bound to cores in 1 of 2 runs: another run held the cores")
	reporttest.Expect(t, compared(bound), "!not bound")
}

func TestNoiseThatIsBarelyLongerThanThePausesDoesNotOwnTheTail(t *testing.T) {
	paused, hiccup := delayedBy("g1", result.InPause, 4e6), result.NewHistogram()
	_ = hiccup.RecordValues(6e6, 2000)
	all := paused.Latency.Histogram.Unpack()
	all.Merge(hiccup.Histogram)
	paused.Latency.Histogram, paused.Latency.ByCause[result.Descheduled] = all.Pack(), hiccup.Pack()
	reporttest.Expect(t, compared(paused, delayedBy("zgc", result.InOperation, 4e4)), "6 ms under g1", "!noise", "zgc has the shorter tail.")
}
