package result

import (
	"reflect"
	"slices"
)

// DropCopies leaves one of each run, however many files held it.
func (c *Comparison) DropCopies() {
	before := len(c.Runs)
	c.Runs, c.Controls = distinct(c.Runs), distinct(c.Controls)
	c.Copies += before - len(c.Runs)
}

func distinct(runs []*Result) []*Result {
	type outline struct {
		started int64
		seconds Seconds
		events  int
	}
	seen := map[outline][]*Result{}
	return slices.DeleteFunc(runs, func(r *Result) bool {
		key := outline{r.Started.UnixNano(), r.Seconds, len(r.Events)}
		if slices.ContainsFunc(seen[key], r.isCopyOf) {
			return true
		}
		seen[key] = append(seen[key], r)
		return false
	})
}

func (r *Result) isCopyOf(other *Result) bool {
	if r.Log == nil || other.Log == nil {
		return reflect.DeepEqual(r, other)
	}
	// A log's result is named for its file, which a copy does not share.
	return r.Collector == other.Collector && r.Heap == other.Heap && reflect.DeepEqual(r.Events, other.Events)
}
