package report

import (
	"fmt"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
	"example.com/gclab/stats"
)

func throughputOf(r *result.Result) float64 { return r.Throughput }

// MeanOf returns the mean of a measure over a pool's repeats. It needs no check, since a pool has a run at least.
func MeanOf(p *result.Pool, measure func(*result.Result) float64) stats.Estimate {
	mean, _ := stats.Mean(p.Each(measure))
	return mean
}

func meanThroughput(p *result.Pool) float64 { return MeanOf(p, throughputOf).Value }

// interval is for what cannot be below zero.
func interval(e stats.Estimate) string {
	if e.Interval == nil || e.Value == 0 {
		return words.Absent
	}
	return words.Number(max(0, e.Interval.Low)) + "–" + words.Number(e.Interval.High)
}

func intervalCell(p *result.Pool) string {
	mean := MeanOf(p, throughputOf)
	if mean.Interval == nil || mean.Value == 0 {
		return words.Absent
	}
	return fmt.Sprintf("±%.1f%%", 100*(mean.Interval.High/mean.Value-1))
}

// ratioCell is surer than the intervals above it suggest, if the runs were made in pairs.
func (s Section) ratioCell(p *result.Pool) string {
	first := s.Pools[0]
	if first == nil || p == first || !p.PairsWith(first) {
		return words.Absent
	}
	ratio, measured := p.ThroughputOver(first)
	if !measured || ratio.Interval == nil {
		return words.Absent
	}
	return fmt.Sprintf("%.2f× ±%.1f%%", ratio.Value, 100*(ratio.Interval.High/ratio.Value-1))
}

// overhead is a lower bound on what memory management costs, as a factor. It is 0 where unknown.
type overhead struct{ time, cpu float64 }

// lowerBoundOverheads compares costs per operation, so that runs of different lengths compare.
func (s Section) lowerBoundOverheads() map[*result.Pool]overhead {
	var times, cpus []stats.Cost
	for _, column := range s.Columns() {
		p := s.Pools[column]
		if p.Operations == 0 || p.CollectorCPU == nil || p.MutatorCPU == nil {
			return nil
		}
		each := func(total result.Seconds) float64 { return float64(total) / float64(p.Operations) }
		times = append(times, stats.Cost{Total: each(p.Seconds), Stopped: each(p.Pauses.Total)})
		cpus = append(cpus, stats.Cost{Total: each(*p.CollectorCPU + *p.MutatorCPU), Stopped: each(*p.CollectorCPU)})
	}
	inTime, timed := stats.LowerBoundOverheads(times)
	inCPU, counted := stats.LowerBoundOverheads(cpus)
	if !timed || len(times) < 2 {
		return nil
	}
	overheads := map[*result.Pool]overhead{}
	for i, column := range s.Columns() {
		o := overhead{time: inTime[i]}
		if counted {
			o.cpu = inCPU[i]
		}
		overheads[s.Pools[column]] = o
	}
	return overheads
}

func factor(value float64) string {
	return words.Either(value == 0, words.Absent, fmt.Sprintf("%.2f×", value))
}

func (s Section) timeOverheadCell(p *result.Pool) string { return factor(s.overheads[p].time) }

func (s Section) cpuOverheadCell(p *result.Pool) string { return factor(s.overheads[p].cpu) }

// onLimit gives, for each column, the highest rate up to which every rate that was tried met the limit.
func (g *Grid) onLimit(limit result.LatencyLimit) string {
	if limit.Most == 0 {
		return ""
	}
	var parts []string
	for column := range g.Labels {
		var highest float64
		var tried, missed bool
		for _, s := range g.OpenSections() {
			if p := s.Pools[column]; p != nil {
				if tried, missed = true, missed || !limit.MetBy(p); !missed {
					highest = s.Rate
				}
			}
		}
		if tried {
			parts = append(parts, words.Either(highest == 0, "none of those tried", words.Either(missed, "", "at least ")+words.ExactRate(highest)+" ops/s")+" under "+g.Names[column])
		}
	}
	if len(parts) == 0 {
		return "No run had a rate, so the latency limit was not tested."
	}
	return fmt.Sprintf("The highest rate with p%s latency within %s was %s.", words.Decimal(limit.Percentile), words.Timespan(result.SecondsOf(limit.Most)), words.Enumerate(parts))
}
