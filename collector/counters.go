package collector

import "example.com/gclab/metrics"

// Common is a counter that several designs have, so that it has one name and one meaning.
type Common struct{ name, help string }

// The common counters.
var (
	YoungCollections = Common{"young_collections", "Collections of the young generation alone."}
	FullCollections  = Common{"full_collections", "Pauses that collected the whole heap."}
	ConcurrentCycles = Common{"concurrent_cycles", "Concurrent cycles of the old generation or the whole heap that ran to their end."}
	CopiedBytes      = Common{"copied_bytes", "Bytes that collector threads evacuated or relocated."}
	PromotedBytes    = Common{"promoted_bytes", "Bytes that went from the young generation to the old."}
	CardsScanned     = Common{"cards_scanned", "Cards scanned in pauses."}
	// Every design has these, which barriers count.
	CardsDirtied     = Common{"cards_dirtied", "Cards that mutators dirtied and queued."}
	HealedSlots      = Common{"mutator_healed_slots", "Slots that a mutator's load barrier repaired."}
	RelocatedObjects = Common{"mutator_relocated_objects", "Objects that mutators relocated."}
	RelocatedBytes   = Common{"mutator_relocated_bytes", "Bytes that mutators relocated."}
)

// In returns the counter in one heap.
func (c Common) In(env *Env) *metrics.Counter { return env.Counters.Counter(c.name, c.help) }

// RememberedSize adds the gauge that every design with remembered sets has.
func RememberedSize(env *Env) *metrics.Gauge {
	return env.Counters.Gauge("remembered_entries", "The size of the remembered sets at the last young collection, in cards or slots.")
}
