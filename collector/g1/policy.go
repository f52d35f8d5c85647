package g1

import (
	"sort"
	"time"

	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/evacuate"
	"example.com/gclab/collector/kit/predict"
	"example.com/gclab/heap"
)

const (
	// confidence is how many deviations a prediction adds to the mean.
	confidence    = 0.5
	survivorRatio = 8
	// copyHeadroom is how many times its predicted survivors an eden leaves free.
	copyHeadroom = 2.2
	// Smaller samples than these would measure a pause's fixed costs.
	minCardSample = 100
	minCopySample = 256 * heap.KiB
	// warmUpCycles must be measured before the marking threshold adapts.
	warmUpCycles = 3
)

// policy makes G1's decisions about size and time. It knows nothing of the heap
// but what it is told, so it can be tested on made-up pauses.
type policy struct {
	goal                           time.Duration
	regionSize, capacity           heap.Size
	minYoung, maxYoung, reserve    int // in regions
	maxTenuring                    int
	mixedLivePercent, wastePercent int
	refinementPercent              int
	initialThreshold               heap.Size
	adaptive                       bool

	// Times are in nanoseconds.
	fixedTime, cardTime, byteTime  predict.Sequence
	youngCards                     predict.Sequence
	edenSurvival, survivorSurvival predict.Sequence
	oldGrowthRate, markingTime     predict.Sequence

	edenTarget                  int
	maxSurvivors, survivorsLeft int
	tenuringThreshold           int
	// youngSize is the young generation that was wanted, before sparing the reserve.
	youngSize heap.Size
	// oldGrowth is what old has gained since the last pause.
	oldGrowth heap.Size
	lastPause time.Time
	// sinceMarkStart is the mutators' time since a cycle began, while timingCycle.
	sinceMarkStart time.Duration
	timingCycle    bool
}

func newPolicy(config collector.Config, regionSize heap.Size, regions int) policy {
	capacity := regionSize * heap.Size(regions)
	return policy{
		goal:              pauseGoal.In(config),
		regionSize:        regionSize,
		capacity:          capacity,
		minYoung:          max(1, regions*minYoungPercent.In(config)/100),
		maxYoung:          max(1, regions*maxYoungPercent.In(config)/100),
		reserve:           (regions*reservePercent.In(config) + 99) / 100,
		maxTenuring:       maxTenuring.In(config),
		mixedLivePercent:  mixedLivePercent.In(config),
		wastePercent:      wastePercent.In(config),
		refinementPercent: refinementPercent.In(config),
		initialThreshold:  capacity.Percent(initiatingPercent.In(config)),
		adaptive:          adaptiveThreshold.In(config),

		// Cautious guesses, which make the first eden a small one.
		fixedTime:         predict.Seeded(float64(100 * time.Microsecond)),
		cardTime:          predict.Seeded(100),
		byteTime:          predict.Seeded(4),
		edenSurvival:      predict.Seeded(0.5),
		survivorSurvival:  predict.Seeded(1),
		tenuringThreshold: maxTenuring.In(config),
		lastPause:         time.Now(),
	}
}

// pauseReport is what one young pause measured.
type pauseReport struct {
	kind               pauseKind
	start, end         time.Time
	eden, survivors    heap.Size // in the collection set
	youngCards         int
	cardTime, copyTime time.Duration
	copied             evacuate.Stats
}

func (p *policy) record(r *pauseReport) {
	fixed := r.end.Sub(r.start)
	if r.copied.Cards >= minCardSample {
		p.cardTime.Add(float64(r.cardTime) / float64(r.copied.Cards))
		fixed -= r.cardTime
	}
	if traced := r.copied.Copied() + r.copied.Failed; traced >= minCopySample {
		p.byteTime.Add(float64(r.copyTime) / float64(traced))
		fixed -= r.copyTime
	}
	p.fixedTime.Add(float64(fixed))
	p.youngCards.Add(float64(min(r.youngCards, r.copied.Cards)))
	if r.eden > 0 {
		p.edenSurvival.Add(float64(r.copied.FromEden) / float64(r.eden))
	}
	if r.survivors > 0 {
		young := r.copied.Ages.Total() + r.copied.Promoted + r.copied.Failed
		p.survivorSurvival.Add(float64(young.Minus(r.copied.FromEden)) / float64(r.survivors))
	}
	p.tenuringThreshold = r.copied.Ages.Threshold(heap.Size(p.maxSurvivors)*p.regionSize/2, p.maxTenuring)
	p.recordGrowth(r)
}

// recordGrowth measures how fast old fills, and how long a cycle takes to start freeing it.
func (p *policy) recordGrowth(r *pauseReport) {
	running := max(r.start.Sub(p.lastPause), time.Microsecond)
	if r.kind != mixed {
		p.oldGrowthRate.Add(float64(p.oldGrowth+r.copied.Promoted) / float64(running))
	}
	p.oldGrowth, p.lastPause = 0, r.end
	p.sinceMarkStart += running
	if r.kind == mixed && p.timingCycle {
		p.markingTime.Add(float64(p.sinceMarkStart))
		p.timingCycle = false
	}
	if r.kind == concurrentStart {
		p.sinceMarkStart, p.timingCycle = 0, true
	}
}

// markingThreshold is the size of old at which a cycle should start.
func (p *policy) markingThreshold() heap.Size {
	if !p.adaptive || p.markingTime.Samples() < warmUpCycles {
		return p.initialThreshold
	}
	target := p.capacity.Minus(heap.Size(p.reserve)*p.regionSize + p.capacity.Percent(p.wastePercent))
	growth := p.oldGrowthRate.Upper(confidence) * p.markingTime.Upper(confidence)
	return target.Minus(p.youngSize + heap.Size(min(growth, float64(p.capacity))))
}

func (p *policy) survivingBytes(eden, survivors heap.Size) heap.Size {
	return heap.Size(float64(eden)*min(1, p.edenSurvival.Upper(confidence)) +
		float64(survivors)*min(1, p.survivorSurvival.Upper(confidence)))
}

func (p *policy) youngCost(eden, survivors heap.Size) time.Duration {
	return time.Duration(p.fixedTime.Upper(confidence)) +
		p.oldCost(p.survivingBytes(eden, survivors), int(p.youngCards.Upper(confidence)))
}

func (p *policy) oldCost(live heap.Size, cards int) time.Duration {
	return time.Duration(float64(live)*p.byteTime.Upper(confidence) + float64(cards)*p.cardTime.Upper(confidence))
}

// sizeEden picks the largest eden whose pause is predicted to meet the goal,
// with mixedCost set aside, and whose survivors are predicted to fit.
func (p *policy) sizeEden(freeRegions, survivorRegions int, survivors heap.Size, mixedCost time.Duration) {
	least := max(1, p.minYoung-survivorRegions)
	most := max(least, p.maxYoung-survivorRegions)
	size := func(regions int) heap.Size { return heap.Size(regions) * p.regionSize }
	wanted := max(least, sort.Search(most, func(n int) bool {
		room := size(max(0, freeRegions-(n+1)))
		return p.youngCost(size(n+1), survivors)+mixedCost > p.goal ||
			copyHeadroom*float64(p.survivingBytes(size(n+1), survivors)) > float64(room)
	}))
	p.youngSize = size(wanted + survivorRegions)
	p.edenTarget = max(least, min(wanted, freeRegions-p.reserve))
	p.maxSurvivors = (p.edenTarget + survivorRegions + survivorRatio - 1) / survivorRatio
}

// cardBacklog is how many dirty cards a pause can scan in its share of the goal.
func (p *policy) cardBacklog() int {
	return int(float64(p.goal) * float64(p.refinementPercent) / 100 / p.cardTime.Upper(confidence))
}
