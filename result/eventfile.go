package result

import (
	"encoding/json"
	"time"

	"example.com/gclab/heap"
	"example.com/gclab/metrics"
)

// eventKeys is how a file spells an event. It leaves out the workers' shifts, which are too many to keep,
// and the role and generation, which the name gives.
type eventKeys struct {
	Kind             metrics.Kind `json:"kind"`
	Name             string       `json:"name"`
	Cause            string       `json:"cause,omitempty"`
	Collection       int          `json:"collection,omitempty"`
	Major            bool         `json:"major,omitempty"`
	Start            Seconds      `json:"start_seconds"`
	Seconds          Seconds      `json:"seconds"`
	SafepointWait    Seconds      `json:"safepoint_wait_seconds,omitempty"`
	Thread           string       `json:"thread,omitempty"`
	EvacuationFailed bool         `json:"evacuation_failed,omitempty"`
	UsedBefore       heap.Size    `json:"used_before_bytes"`
	UsedAfter        heap.Size    `json:"used_after_bytes"`
	User             Seconds      `json:"user_seconds,omitempty"`
	System           Seconds      `json:"system_seconds,omitempty"`
}

// MarshalJSON implements [json.Marshaler].
func (events Events) MarshalJSON() ([]byte, error) {
	saved := make([]eventKeys, len(events))
	for i := range events {
		e := &events[i]
		saved[i] = eventKeys{
			Kind: e.Kind, Name: e.Name, Cause: e.Cause, Collection: e.Collection, Major: e.Major,
			Start: Elapsed(e.Start), Seconds: SecondsOf(e.Duration), SafepointWait: SecondsOf(e.SafepointWait),
			Thread: e.Thread, EvacuationFailed: e.EvacuationFailed, UsedBefore: e.UsedBefore, UsedAfter: e.UsedAfter,
			User: SecondsOf(e.CPU.User), System: SecondsOf(e.CPU.System),
		}
	}
	return json.Marshal(saved)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (events *Events) UnmarshalJSON(text []byte) error {
	var saved []eventKeys
	if err := json.Unmarshal(text, &saved); err != nil || saved == nil {
		return err
	}
	*events = make(Events, len(saved))
	for i := range saved {
		s := &saved[i]
		role, generation := Classify(s.Kind, s.Name)
		(*events)[i] = metrics.Event{
			Kind: s.Kind, Name: s.Name, Cause: s.Cause, Collection: s.Collection, Major: s.Major, Role: role, Generation: generation,
			Start: time.Time{}.Add(bounded(s.Start)), Duration: bounded(s.Seconds), SafepointWait: bounded(s.SafepointWait),
			Thread: s.Thread, EvacuationFailed: s.EvacuationFailed, UsedBefore: s.UsedBefore, UsedAfter: s.UsedAfter,
			CPU: metrics.CPU{User: bounded(s.User), System: bounded(s.System)},
		}
	}
	return nil
}

// bounded keeps a time that is out of range from overflowing into it, so that the file's check finds it.
func bounded(s Seconds) time.Duration { return min(max(s, -2*maxSeconds), 2*maxSeconds).Duration() }
