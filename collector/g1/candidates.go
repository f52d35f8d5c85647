package g1

import (
	"cmp"
	"slices"
	"time"

	"example.com/gclab/heap"
)

const (
	// mixedPauseTarget is how many mixed pauses the candidates are spread over at most.
	mixedPauseTarget = 8
	// maxOldPercent bounds the share of all regions that one mixed pause takes beyond its minimum.
	maxOldPercent = 10
)

// Candidate describes an old region that marking found to be worth evacuating.
type Candidate struct {
	// Live is what evacuating it would copy, and Reclaimable what that would free.
	Live, Reclaimable heap.Size
	// RememberedCards is the size of its remembered set.
	RememberedCards int
	// Cost is the pause time that evacuating it is predicted to take.
	Cost time.Duration
}

// Ranking scores a candidate. Mixed pauses take the highest scores first.
// It runs inside a pause, several times for each region, so it should be pure and allocate nothing.
type Ranking func(Candidate) float64

// GarbageFirst is G1's own ranking: the most bytes freed for the time that it takes.
func GarbageFirst(c Candidate) float64 { return float64(c.Reclaimable) / float64(c.Cost+1) }

func (g *g1) score(r *region) float64 {
	return g.ranking(Candidate{
		Live: r.live, Reclaimable: g.reclaimable(r), RememberedCards: g.remsets.Len(r.set()), Cost: g.evacuationCost(r),
	})
}

func (g *g1) reclaimable(r *region) heap.Size { return g.regions.size - r.live }

func (g *g1) evacuationCost(r *region) time.Duration {
	return g.policy.oldCost(r.live, g.remsets.Len(r.set()))
}

// chooseCandidates, at Remark, starts tracking the old regions that are worth
// evacuating. It leaves out the fullest, as long as their garbage is within what may be wasted.
func (g *g1) chooseCandidates() {
	y := &g.young
	y.prepared = false
	for r := range g.regions.each {
		if r.kind == old && r != g.old && r.live < g.regions.size.Percent(g.policy.mixedLivePercent) {
			y.candidates = append(y.candidates, r)
		}
	}
	slices.SortFunc(y.candidates, func(a, b *region) int { return cmp.Compare(a.live, b.live) })
	for waste := g.arena.Size().Percent(g.policy.wastePercent); len(y.candidates) > 0; {
		last := len(y.candidates) - 1
		garbage := g.reclaimable(y.candidates[last])
		if garbage > waste {
			break
		}
		waste, y.candidates = waste-garbage, y.candidates[:last]
	}
	for _, r := range y.candidates {
		g.track(r, updating)
	}
}

// rankCandidates, at Cleanup, puts the candidates in the order that mixed pauses will take them.
func (g *g1) rankCandidates() {
	y := &g.young
	slices.SortFunc(y.candidates, func(a, b *region) int { return cmp.Compare(g.score(b), g.score(a)) })
	y.minimumOld = (len(y.candidates) + mixedPauseTarget - 1) / mixedPauseTarget
}

// takeCandidates adds old regions to a collection set whose young part is
// predicted to cost and copy this much: the minimum, and more while time and room allow.
func (g *g1) takeCandidates(cost time.Duration, copied heap.Size) {
	y := &g.young
	most := max(y.minimumOld, (len(g.regions.all)*maxOldPercent+99)/100)
	taken := 0
	for _, r := range y.candidates[:min(most, len(y.candidates))] {
		cost, copied = cost+g.evacuationCost(r), copied+r.live
		if taken >= y.minimumOld && (cost > g.policy.goal || copied > g.freeBytes()) {
			break
		}
		y.collected = append(y.collected, r)
		taken++
	}
	y.candidates = slices.Delete(y.candidates, 0, taken)
}

// minimumMixedCost is the time that the next pause must set aside for old regions.
func (g *g1) minimumMixedCost() (cost time.Duration) {
	y := &g.young
	if y.prepared {
		for _, r := range y.candidates[:min(y.minimumOld, len(y.candidates))] {
			cost += g.evacuationCost(r)
		}
	}
	return cost
}

func (g *g1) dropCandidates() {
	y := &g.young
	for _, r := range y.candidates {
		g.track(r, untracked)
	}
	y.candidates = y.candidates[:0]
}
