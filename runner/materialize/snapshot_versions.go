package materialize

import (
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/columns"
)

// historyColumns returns the names, as a project writes them, of the columns that a snapshot adds to its query's.
func (j *Job) historyColumns(strategy *py.Dict) ([]string, error) {
	value, err := j.call("dbt.snapshot_column_names")
	byRole, _ := value.(*py.Dict)
	names := []string{"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"}
	if strategy.Text("hard_deletes") == "new_record" {
		names = append(names, "dbt_is_deleted")
	}
	for i, role := range names {
		names[i] = byRole.Text(role)
	}
	return names, err
}

// checkNamesAreFree refuses a query with a column that would pass for the snapshot's own, as that of another snapshot would.
func (j *Job) checkNamesAreFree(source dialect.Relation, history []string) error {
	given, err := j.Columns(source)
	for _, name := range append(history, "dbt_change_type") {
		if column, taken := columns.Find(j.dialect, given, name); taken {
			return diag.Errorf(j.node.At, "the query of %s has a column %s, a name that the snapshot needs for itself", j.node.Name, column.Name).
				WithHint("rename it in the query, or leave it out")
		}
	}
	return err
}

func (j *Job) startHistory(t *target, strategy *py.Dict, query string) error {
	first, err := j.text("build_snapshot_table", strategy, query)
	if err != nil {
		return err
	}
	return j.replace(t, first)
}

// fitHistory changes a snapshot's table so that it takes the rows of source unchanged.
func (j *Job) fitHistory(t *target, source dialect.Relation, history []string) (fit, error) {
	stored, err := j.Columns(t.Relation)
	if err != nil {
		return fit{}, err
	}
	if err := inOrder(
		func() error { return j.checkHistoryColumns(stored, history) },
		func() error { return j.checkNamesAreFree(source, history) },
	); err != nil {
		return fit{}, err
	}
	return j.fitColumns(t.Relation, source, appendColumns)
}

// inStoredTypes returns a query for source in the types of the table, now fitted. Where new rows meet stored ones in
// another type, the warehouse would convert the stored values: that hides changes, and rounds the record of a deleted row.
func (j *Job) inStoredTypes(t *target, strategy *py.Dict, source dialect.Relation, fitted fit) (string, error) {
	needsCast := func(change columns.Change) bool {
		// Times that are spelt differently are not in order as text.
		isTextTime := j.dialect.ParseType(change.Was.Type).Class == dialect.Text && isNamedIn(change.Is, strategy.Value("updated_at"))
		return j.dependsOnValues(change) && !isTextTime
	}
	if !slices.ContainsFunc(j.withoutTextLengths(fitted.Diff).Retyped, needsCast) {
		return j.selectAll(source), nil
	}
	c, err := j.compareColumns(t.Relation, source)
	return j.selectCast(source, c, needsCast), err
}

func (j *Job) storeChanges(t *target, strategy *py.Dict, changes dialect.Relation, fitted fit) error {
	changeColumns, err := j.Columns(changes)
	if err != nil {
		return err
	}
	// Times that were stored rounded would make their rows look changed on every run.
	for _, change := range columns.Compare(j.dialect, fitted.stored, changeColumns).Retyped {
		if _, own := columns.Find(j.dialect, fitted.incoming, change.Is.Name); !own {
			if err := j.widen(t.Relation, changes, change); err != nil {
				return err
			}
		}
	}
	kept := columns.Index(j.dialect, slices.Concat(fitted.stored, fitted.incoming))
	var inserted []string
	for _, column := range changeColumns {
		if _, ok := kept[j.dialect.NameKey(column.Name, true)]; ok {
			inserted = append(inserted, j.dialect.QuoteName(column.Name))
		}
	}
	if strategy.Bool("closes_by_key") {
		return j.write("dbt.get_snapshot_merge_by_key_sql", t.Relation, changes, inserted, strategy.Value("unique_key"))
	}
	return j.write("snapshot_merge_sql", t.Relation, changes, inserted)
}

// stageChanges stages the versions to close, and at most one to open for each key.
func (j *Job) stageChanges(t *target, strategy *py.Dict, source string) (changes dialect.Relation, err error) {
	query, err := j.text("snapshot_staging_table", strategy, source, t.Relation)
	if err != nil {
		return changes, err
	}
	if changes, err = j.stage(query); err != nil {
		return changes, err
	}
	// A tally also finds a key with several current versions.
	if strategy.Has("tally") {
		return changes, nil
	}
	keys, err := j.call("dbt.unique_key_parts", strategy.Value("unique_key"))
	if err != nil {
		return changes, err
	}
	opened := "(" + j.selectAll(changes) + " where dbt_change_type = 'insert') as opened"
	if sound, err := j.keysAreSound(opened, keys, false); sound || err != nil {
		return changes, err
	}
	if query, err = j.text("dbt.get_one_new_version_sql", changes, keys); err != nil {
		return changes, err
	}
	return j.stage(query)
}

func (j *Job) checkHistoryColumns(stored []dialect.Column, history []string) error {
	present := columns.Index(j.dialect, stored)
	for _, name := range history {
		if _, ok := present[j.dialect.NameKey(name, false)]; !ok {
			return diag.Errorf(j.node.At, "the table of the snapshot %s has no column %s", j.node.Name, name).
				WithHint("add that column to the table, or name the one that it has under snapshot_meta_column_names")
		}
	}
	return nil
}
