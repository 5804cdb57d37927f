package materialize

import (
	"cmp"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// loadChanges is the way of loading satellites.
func (j *Job) loadChanges(l *nodeLoad) error { return j.loadVault(l, (*vaultLoad).changes) }

func (v *vaultLoad) changes() (string, error) {
	listed := len(v.pending) <= mostListedDates
	versions, changes, err := v.compare(listed)
	if err == nil && v.late != "" && listed && v.skips() {
		// A later row that was left out as unchanged may now be a change.
		versions, changes, err = v.compare(false)
	}
	if err == nil && v.late != "" && v.with.Text("late_rows") != "insert" {
		err = v.checkPlaces(versions)
	}
	return changes, err
}

// compare reads batches, and returns their versions and a query of the changes among them. It notes the first that is late.
func (v *vaultLoad) compare(listed bool) (versions, changes string, err error) {
	if versions, err = v.versions(listed); err != nil {
		return "", "", err
	}
	if !v.overlaps {
		changes, err = v.statement("changes", versions)
		return versions, changes, err
	}
	if changes, err = v.staged("changes", versions); err != nil {
		return "", "", err
	}
	late, err := v.ask("first_late_change", changes)
	if err == nil && len(late.Rows) > 0 {
		v.late = py.Str(late.Rows[0][0])
	}
	return versions, "select * from " + changes, err
}

// versions reads batches, and returns them with one row for each key and load date. None contradicts a stored row.
func (v *vaultLoad) versions(listed bool) (string, error) {
	repeated, err := v.read(listed, true)
	rows := v.offered
	if err == nil && repeated {
		rows, err = v.breakTies(rows)
	}
	if err == nil && v.with.Bool("full_deliveries") {
		rows, err = v.staged("disappearances", rows)
	}
	if err != nil || !v.overlaps {
		return rows, err
	}
	if err = v.checkRewrites(rows); err == nil && v.with.Bool("members") && v.with.Bool("dates") {
		err = v.checkSets(rows)
	}
	for era := int64(1); err == nil && era < v.is.Since[v.with.Text("hashdiff")]; era++ {
		rows, err = v.staged("not_loaded_in_era", rows, era)
	}
	return rows, err
}

func (v *vaultLoad) breakTies(rows string) (string, error) {
	rows, err := v.staged("winners", rows)
	if err != nil {
		return "", err
	}
	tie, err := v.ask("tie", rows)
	if err != nil || len(tie.Rows) == 0 {
		return rows, err
	}
	problem := diag.Errorf(cmp.Or(v.node.Declared.Places["order_by"], v.node.At), "the source of %s has different rows for %s, so nothing was loaded",
		v.node.Name, v.shownVersion(tie.Columns, tie.Rows[0]))
	if v.with.Bool("winner_first") {
		return "", problem.WithHint("order_by does not decide between them: add a column to it")
	}
	return "", problem.WithHint("name the columns that decide under order_by; the last row wins")
}

func (v *vaultLoad) checkRewrites(rows string) error {
	rewrite, err := v.ask("rewrite", rows)
	if err != nil || len(rewrite.Rows) == 0 {
		return err
	}
	return diag.Errorf(v.node.At, "the source of %s would change what is stored for %s, so nothing was loaded", v.node.Name, v.shownVersion(rewrite.Columns, rewrite.Rows[0])).
		WithHint("stored rows are never rewritten: give a correction a new load date, or leave that batch out of the stage")
}

// checkSets refuses the second half of a multi-active set whose first half has left the source without being stored.
func (v *vaultLoad) checkSets(rows string) error {
	split, err := v.ask("split_set", rows, v.batches)
	if err != nil || len(split.Rows) == 0 {
		return err
	}
	return diag.Errorf(v.node.At, "the source of %s no longer has any of the members that it gave for %s, so nothing was loaded", v.node.Name, v.shownVersion(split.Columns, split.Rows[0])).
		WithHint("deliver the whole set together, or give a correction a new load date")
}

// checkPlaces refuses a late change that a batch which is no longer in the source may have undone.
func (v *vaultLoad) checkPlaces(rows string) error {
	found, err := v.ask("unplaceable", rows, v.offered, v.batches)
	if err != nil || len(found.Rows) == 0 {
		return err
	}
	gone, row := py.Str(found.Rows[0][0]), v.shownVersion(found.Columns[1:], found.Rows[0][1:])
	why, remedy := "the batch of "+gone+", loaded since, is no longer wholly in the source", "put the later batches back"
	if !v.with.Bool("dates") {
		why, remedy = "without a ledger nothing says which batches were loaded up to "+gone, "turn the ledger on"
	}
	return diag.Errorf(v.node.At, "%s cannot place the late row for %s in its history, so nothing was loaded: %s", v.node.Name, row, why).
		WithHint("%s, or set `late_rows: insert` to store such rows as they are", remedy)
}

// shownVersion names a key and a load date. A hash means little to a reader, so the business keys behind it come first,
// if the source still has them.
func (v *vaultLoad) shownVersion(columns []dialect.Column, row []py.Value) string {
	shown := v.shownRow(columns, row)
	if !v.with.Bool("key_origin") {
		return shown
	}
	origin, err := v.ask("business_keys", row[0])
	if err != nil || len(origin.Rows) == 0 {
		return shown
	}
	return v.shownRow(origin.Columns, origin.Rows[0]) + " (" + shown + ")"
}
