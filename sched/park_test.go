package sched

import (
	"runtime"
	"sync"
	"testing"
)

func parkings() []Parking {
	if runtime.GOOS == "linux" {
		return []Parking{InGo, InKernel}
	}
	return []Parking{InGo}
}

// A lost wake-up would hang this test, and a broken lock would lose a turn or show as a race.
func TestThreadsTakeStrictTurns(t *testing.T) {
	const threads, rounds = 4, 500
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads + spareProcessors))
	for _, parking := range parkings() {
		var changed EventCount
		var all sync.WaitGroup
		lock, turn := Mutex{Parking: parking}, 0
		for me := range threads {
			all.Go(func() {
				for done := 0; done < rounds; {
					seen := changed.Read()
					lock.Lock()
					mine := turn%threads == me
					if mine {
						turn, done = turn+1, done+1
					}
					lock.Unlock()
					if mine {
						changed.Advance()
					} else {
						changed.Await(seen, parking)
					}
				}
			})
		}
		if all.Wait(); turn != threads*rounds {
			t.Errorf("parking %d: %d turns", parking, turn)
		}
	}
}

func TestGoPausesGrowWithGosCollector(t *testing.T) {
	before := new(GoPauses).Total()
	runtime.GC()
	if after := new(GoPauses).Total(); after <= before {
		t.Errorf("%v before a collection and %v after", before, after)
	}
}
