package materialize

import (
	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/event"
)

// appending follows a load that would store its rows twice if it ran twice.
type appending struct {
	event.Append
	// earlier is how far the load came in the run that is being retried, or nil.
	earlier *event.Append
	// note must succeed before the commit, or a retry would repeat the load.
	note func(event.Append) error
}

// AppendOnce has a load with no key tell note how far it has come, and leaves it out if earlier shows it to be committed.
func (j *Job) AppendOnce(earlier *event.Append, note func(event.Append) error) {
	if j.appendsBlindly() {
		j.appending = &appending{earlier: earlier, note: note}
	}
}

func (j *Job) appendsBlindly() bool {
	if d := j.node.Declared; d != nil {
		return d.CreateAs != manifest.CreateView && d.Load == manifest.LoadAppend
	}
	config := j.node.Config
	strategy := config.Text("incremental_strategy")
	return config.Materialized() == "incremental" && strategy != "microbatch" && strategy != "insert_overwrite" &&
		(strategy == "append" || !config.Bool("unique_key"))
}

// startAppend notes the rows that are stored, and reports whether those of this load are among them already.
func (j *Job) startAppend(t *target) (done bool, err error) {
	a := j.appending
	if a == nil {
		return false, nil
	}
	if a.Append = (event.Append{Creates: !t.isA(dialect.Table)}); !a.Creates {
		if a.RowsBefore, err = j.rowCount(t.Relation); err != nil {
			return false, err
		}
	}
	if done = a.earlier != nil && a.earlier.ShowsIn(a.RowsBefore); done {
		a.Append = *a.earlier
		a.Committed = true
	}
	return done, a.note(a.Append)
}

// noteUncommitted notes the rows that the table will have once the open transaction commits.
func (j *Job) noteUncommitted() (err error) {
	if a := j.appending; a != nil && !a.Committed {
		if a.RowsAfter, err = j.rowCount(j.node.Relation); err == nil {
			err = a.note(a.Append)
		}
	}
	return err
}

func (j *Job) noteHooksDone() error {
	if a := j.appending; a != nil && !a.Committed {
		a.WithHooks = j.dialect.TransactionalDDL
	}
	return nil
}

func (j *Job) noteCommitted() error {
	if a := j.appending; a != nil && !a.Committed {
		a.Committed = true
		return a.note(a.Append)
	}
	return nil
}

// finishAppend does what may be left after an earlier run's load. Its pre-hooks could remove the rows that it stored.
func (j *Job) finishAppend(t *target) error {
	j.log(event.Info, "The run that is retried had stored the new rows of %s, so they are not added again", j.node.Name)
	j.Templates().Store("main", &dbt.Response{Message: "OK"}, nil)
	if !j.dialect.TransactionalDDL {
		t.replaced = j.appending.Creates
		if err := j.furnish(t); err != nil {
			return err
		}
	}
	if !j.appending.WithHooks {
		if err := j.hooks("post", true); err != nil {
			return err
		}
	}
	return inOrder(j.Commit, func() error { return j.hooks("post", false) })
}

func (j *Job) rowCount(table dialect.Relation) (int64, error) {
	result, err := j.Query("select count(*) from " + j.dialect.Render(table))
	if err != nil {
		return 0, err
	}
	return count(result.Rows[0][0]), nil
}
