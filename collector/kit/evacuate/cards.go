package evacuate

import (
	"time"

	"example.com/gclab/barrier"
	"example.com/gclab/collector/kit/offsets"
	"example.com/gclab/heap"
)

// CardChunk is the memory whose cards one call of ScanCards covers.
const CardChunk = 64 * heap.KiB

// Parser appends the slots in s that are not nil. The span starts on a card.
type Parser func(found []heap.Slot, s heap.Span) []heap.Slot

// ScanCards cleans the dirty cards of the chunk at start, and visits their slots
// below top. Above that, other workers may have half-filled buffers.
func (c *Copier) ScanCards(cards barrier.CardTable, start, top heap.Address, parse Parser) {
	runs := c.runs[:0]
	c.offsets.PrefetchEntries(heap.SpanOf(start, CardChunk))
	for rest := heap.SpanOf(start, CardChunk); !rest.Empty(); {
		if run := cards.TakeDirty(&rest, offsets.Window); !run.Empty() {
			c.cards += int(run.Size() / barrier.CardSize)
			if run.Start < top {
				runs = append(runs, heap.Span{Start: run.Start, End: min(run.End, top)})
			}
		}
	}
	if len(runs) == 0 {
		return
	}
	began := time.Now()
	unfetched, ahead := runs, heap.Size(0)
	for _, run := range runs {
		for ; len(unfetched) > 0 && ahead < run.Size()+offsets.Lookahead*barrier.CardSize; unfetched = unfetched[1:] {
			c.offsets.Prefetch(unfetched[0])
			ahead += unfetched[0].Size()
		}
		ahead -= run.Size()
		c.Visit(parse(c.found[:0], run))
	}
	c.cardTime += time.Since(began)
}
