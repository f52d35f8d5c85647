// Package serial is the Serial collector: one thread copies the young
// generation, and marks and compacts the whole heap when old is full.
//
// It is the shared generational heap with one worker. With nobody to race, the
// kit forwards and marks objects by plain stores, with no compare-and-swap.
// Its invariants are those of package generational.
package serial

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/kit/generational"
	"example.com/gclab/heap"
)

// Design returns Serial.
func Design() collector.Design {
	options := generational.NewOptions("serial", heap.MaxAge, 5)
	return generational.Design(collector.Design{
		Name:           "serial",
		Summary:        "Serial: one thread copies the young generation and compacts the old",
		SingleThreaded: true,
		New: func(env *collector.Env) collector.Collector {
			return generational.New(env, generational.Config{Options: options, YoungWorkers: 1, FullWorkers: 1})
		},
	}, options)
}
