package materialize

import (
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
)

// checkBatch fails a batch that gives rows which lie outside it and which no other batch would store.
// The rows are in table already if they made it.
func (j *Job) checkBatch(rows, table dialect.Relation) error {
	batch, eventTime := j.options.Batch, j.node.Config.Text("event_time")
	if batch == nil || j.overridden("get_incremental_microbatch_sql") {
		return nil
	}
	// With no filtered input, each row comes again in its own batch. One with no time has none, and only the first batch stores it.
	stray, accounted := eventTime+" is null", j.selectAll(table)
	if filters := j.node.Compiled.Filters; len(filters) > 0 {
		// What the query gives when its filtered inputs are empty does not depend on the batch.
		stray, accounted = "not coalesce("+j.dialect.InPeriod(eventTime, batch.Start, batch.End)+", false)", j.sql()
		for _, filter := range filters {
			accounted = strings.ReplaceAll(accounted, filter, "false")
		}
	}
	found, err := j.Query("select 1 from " + j.dialect.Render(rows) + " where " + stray + " limit 1")
	if err == nil && len(found.Rows) > 0 {
		found, err = j.query("dbt.get_unaccounted_time_sql", rows, accounted, stray)
	}
	if err != nil || len(found.Rows) == 0 {
		return err
	}
	if found.Rows[0][0] == nil {
		return diag.Errorf(j.node.At, "%s gives a row whose event_time is NULL, which no batch would store", j.node.Name).
			WithHint("give such rows a time with coalesce, or leave them out with a where clause")
	}
	return diag.Errorf(j.node.At, "%s gives a row with the event_time %s, which is outside the batch and would be lost", j.node.Name, j.shown(found.Rows[0][0])).
		WithHint("compute the time upstream and make it the input's event_time, or read the input whole with ref(...).render(); " +
			"if such rows are not wanted, leave them out by model.batch.event_time_start and event_time_end")
}
