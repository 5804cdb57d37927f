package materialize

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
)

// checkBatch fails a batch that gives rows which lie outside it and which no other batch would store.
// The rows are in the target already if they made it.
func (j *Job) checkBatch(t *target, rows dialect.Relation) error {
	batch, eventTime := j.options.Batch, j.node.Config.Text("event_time")
	if batch == nil || j.overridden("get_incremental_microbatch_sql") {
		return nil
	}
	outside := "not coalesce(" + j.dialect.InPeriod(eventTime, batch.Start, batch.End) + ", false)"
	stray, err := j.Query("select " + eventTime + " from " + j.dialect.Render(rows) + " where " + outside + " limit 1")
	if err != nil || len(stray.Rows) == 0 {
		return err
	}
	// With no filtered input, a row with no time has no batch of its own, and only the first batch stores it.
	if len(j.node.Compiled.Filters) == 0 {
		if err := j.lostRow(j.query("dbt.get_unaccounted_time_sql", rows, j.selectAll(t.Relation), eventTime+" is null")); err != nil {
			return err
		}
	}
	if !j.mayReadBatch() {
		return j.lostRow(j.unaccounted(rows, j.node.Compiled, outside))
	}
	found, err := j.unaccountedLongAgo(t, rows, outside)
	// A query may need its batch to run at all, as when that names a file. Then no other gives these rows.
	if err != nil && j.ctx.Err() == nil {
		return j.lostRow(stray, nil)
	}
	return j.lostRow(found, err)
}

// unaccounted finds a time outside the batch that a query does not give as often when its filtered inputs are empty.
func (j *Job) unaccounted(rows dialect.Relation, query *manifest.Compiled, outside string) (*dialect.Result, error) {
	always := query.Code
	for _, filter := range query.Filters {
		always = strings.ReplaceAll(always, filter, "false")
	}
	if always == j.node.Compiled.Code {
		return &dialect.Result{}, nil
	}
	return j.query("dbt.get_unaccounted_time_sql", rows, j.dialect.TrimEnd(always), outside)
}

// yearsAgo is before any rows, and within what every type of timestamp holds.
const yearsAgo = 300

// unaccountedLongAgo is unaccounted for a query that may filter by model.batch, which only another batch can empty.
func (j *Job) unaccountedLongAgo(t *target, rows dialect.Relation, outside string) (*dialect.Result, error) {
	options, batch := j.options, j.options.Batch
	start := batch.Start.AddDate(-yearsAgo, 0, 0)
	options.Batch = &dbt.Batch{Name: strconv.Itoa(start.Year()) + batch.Name[len("2006"):], Start: start, End: batch.End.AddDate(-yearsAgo, 0, 0)}
	query, err := j.run.Project.Compile(j.ctx, j.node, asFound{j, t}, options)
	if err != nil {
		return nil, err
	}
	return j.unaccounted(rows, query, outside)
}

// asFound is the warehouse with the target as it was before the batch, so that is_incremental() answers as it did.
type asFound struct {
	*Job
	target *target
}

func (w asFound) Relation(r dialect.Relation) (dialect.Relation, bool, error) {
	switch {
	case w.dialect.Key(r) != w.dialect.Key(w.target.Relation):
		return w.Job.Relation(r)
	case w.target.existing == nil:
		return dialect.Relation{}, false, nil
	}
	return *w.target.existing, true, nil
}

var batchInTemplate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.batch\b|['"]batch['"]|__dbt_internal_microbatch`)
})

// mayReadBatch spares most models a second rendering, which would repeat the queries that their templates send.
func (j *Job) mayReadBatch() bool {
	for _, macro := range j.run.Project.Manifest.Macros {
		if !macro.IsBuiltIn() && strings.Contains(macro.SQL, "batch") && batchInTemplate().MatchString(macro.SQL) {
			return true
		}
	}
	return batchInTemplate().MatchString(j.node.RawCode)
}

// lostRow gives the error for the event time that a query has found, if it has found one.
func (j *Job) lostRow(found *dialect.Result, err error) error {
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
