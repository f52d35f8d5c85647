package export

import (
	"bytes"
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gclab/report/words"
	"example.com/gclab/result"
)

// CSV returns a row for each run. What was not measured is an empty cell.
func CSV(c *result.Comparison) ([]byte, error) {
	counters := map[string]uint64{}
	for _, r := range c.Runs {
		maps.Copy(counters, r.Counters)
	}
	names := slices.Sorted(maps.Keys(counters))
	fields := func(r *result.Result) []parameter {
		row := slices.Insert(parameters(r), 1, parameter{"workload", r.Workload})
		row = append(row, parameter{"started", words.Either(r.Started.IsZero(), "", r.Started.Format(time.RFC3339))},
			parameter{"partial", strconv.FormatBool(r.Partial)}, parameter{"checksum", words.Either(r.Checksum == "", "", "0x"+r.Checksum)})
		for _, m := range measures(r) {
			row = append(row, parameter{m.name, words.Either(m.measured, words.Decimal(m.value), "")})
		}
		for _, name := range names {
			total, has := r.Counters[name]
			row = append(row, parameter{name, words.Either(has, strconv.FormatUint(total, 10), "")})
		}
		return row
	}
	rows := make([][]string, 1+len(c.Runs))
	for _, field := range fields(&result.Result{}) {
		rows[0] = append(rows[0], inert(field.name))
	}
	for i, r := range c.Runs {
		for _, field := range fields(r) {
			rows[1+i] = append(rows[1+i], inert(field.value))
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes(), err
}

// inert keeps a spreadsheet from taking a cell for a formula.
func inert(cell string) string {
	cell = words.Plain(cell)
	return words.Either(strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0, "'", "") + cell
}
