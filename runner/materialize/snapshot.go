package materialize

import (
	"fmt"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/columns"
)

func (j *Job) snapshot() error {
	return j.build(dialect.Table, func(t *target) error {
		if t.existing != nil && !t.isA(dialect.Table) {
			return j.wrongKind(t)
		}
		strategy, err := j.snapshotStrategy(t)
		if err != nil {
			return err
		}
		rows, err := j.steadySource()
		if err != nil {
			return err
		}
		source, err := j.oneRowForEachKey(rows, strategy.Value("unique_key"))
		if err != nil {
			return err
		}
		strategy.Set("every_row_has_a_key", source == rows)
		if t.existing != nil {
			return j.addVersions(t, strategy, source)
		}
		first, err := j.text("build_snapshot_table", strategy, j.selectAll(source))
		if err != nil {
			return err
		}
		return j.replace(t, first)
	})
}

// steadySource returns a relation with the snapshot's rows, in which the checks and the history see the same.
func (j *Job) steadySource() (dialect.Relation, error) {
	inPlace, err := j.holds("dbt.is_better_read_in_place", j.sql())
	switch {
	case err != nil:
		return dialect.Relation{}, err
	case !inPlace || j.node.Config.Bool("sql_header"):
		return j.stage(j.sql())
	}
	view, err := j.temporary(dialect.View)
	if err == nil {
		_, err = j.Exec(fmt.Sprintf("create temporary view %s as\n%s", j.dialect.Render(view), j.sql()))
	}
	return view, err
}

func (j *Job) wrongKind(t *target) error {
	return diag.Errorf(j.node.At, "%s is a %s, but the %s %s needs a table there", j.dialect.Render(t.Relation), t.existing.Kind, j.node.Kind, j.node.Name).
		WithHint("drop it, or give the %s another alias", j.node.Kind)
}

func (j *Job) snapshotStrategy(t *target) (*py.Dict, error) {
	macro, err := j.call("strategy_dispatch", j.node.Config.Text("strategy"))
	if err != nil {
		return nil, err
	}
	described, err := py.Call(macro, py.Positional(j.variable("model"), "snapshotted_data", "source_data", py.DeepCopy(j.node.Config.Dict), t.existing != nil))
	strategy, ok := described.(*py.Dict)
	if err == nil && !ok {
		err = diag.Errorf(j.node.At, "the snapshot strategy '%s' must return a dictionary", j.node.Config.Text("strategy"))
	}
	return strategy, err
}

func (j *Job) addVersions(t *target, strategy *py.Dict, source dialect.Relation) error {
	stored, err := j.Columns(t.Relation)
	if err != nil {
		return err
	}
	if err := j.checkHistoryColumns(stored, strategy); err != nil {
		return err
	}
	sourceColumns, err := j.fitColumns(t.Relation, source, appendColumns)
	if err != nil {
		return err
	}
	query, err := j.text("snapshot_staging_table", strategy, j.selectAll(source), t.Relation)
	if err != nil {
		return err
	}
	changes, err := j.stage(query)
	if err != nil {
		return err
	}
	changeColumns, err := j.Columns(changes)
	if err != nil {
		return err
	}
	kept := columns.Index(j.dialect, slices.Concat(stored, sourceColumns))
	var inserted []string
	for _, column := range changeColumns {
		if _, ok := kept[j.dialect.NameKey(column.Name, true)]; ok {
			inserted = append(inserted, j.dialect.QuoteName(column.Name))
		}
	}
	return j.write("snapshot_merge_sql", t.Relation, changes, inserted)
}

func (j *Job) checkHistoryColumns(stored []dialect.Column, strategy *py.Dict) error {
	names, err := j.call("dbt.snapshot_column_names")
	if err != nil {
		return err
	}
	roles := []string{"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"}
	if strategy.Text("hard_deletes") == "new_record" {
		roles = append(roles, "dbt_is_deleted")
	}
	byRole, _ := names.(*py.Dict)
	present := columns.Index(j.dialect, stored)
	for _, role := range roles {
		if _, ok := present[j.dialect.NameKey(byRole.Text(role), false)]; !ok {
			return diag.Errorf(j.node.At, "the table of the snapshot %s has no column %s", j.node.Name, byRole.Text(role)).
				WithHint("add that column to the table, or name the one that it has under snapshot_meta_column_names")
		}
	}
	return nil
}
