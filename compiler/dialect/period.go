package dialect

import (
	"fmt"
	"time"

	"purlin/compiler/py"
)

// InPeriod returns the condition that a column's time is at start or later, and before end.
// The column may be a timestamp, a date or text.
func (d *Dialect) InPeriod(column string, start, end time.Time) string {
	bound := func(at time.Time) string {
		text := d.QuoteText(py.Str(py.NewDateTime(at.UTC(), true)))
		if d.isSnowflake() {
			// Beside a column with no zone, plain text would lose its own.
			return "to_timestamp_tz(" + text + ")"
		}
		return text
	}
	within := func(value string) string {
		return fmt.Sprintf("%s >= %s and %[1]s < %[3]s", value, bound(start), bound(end))
	}
	if d.Name != DuckDB.Name {
		return within(column)
	}
	// DuckDB would compare text as text, in which a day comes before its own midnight. It picks the branch as it plans.
	spelt := speltTime(column, end.Sub(start) < 24*time.Hour)
	return fmt.Sprintf("case typeof(%s) when 'VARCHAR' then %s else %s end", column, within(spelt), within(column))
}

// speltTime reads text as a timestamp on DuckDB. A day is the one that is written, as it is to a query that casts the text.
// An hour is UTC's, since one that is written with an offset may be long past when its row arrives.
func speltTime(column string, isHour bool) string {
	text := fmt.Sprintf("nullif(%s::varchar, '')", column)
	if !isHour {
		return text + "::timestamp"
	}
	return fmt.Sprintf("if(%s similar to '.*:.*[+-].*', timezone('UTC', %[1]s::timestamptz), %[1]s::timestamp)", text)
}
