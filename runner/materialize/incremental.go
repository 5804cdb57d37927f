package materialize

import (
	"cmp"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/event"
)

func (j *Job) incremental() error {
	return j.build(dialect.Table, func(t *target) error {
		afresh, err := j.holds("should_full_refresh")
		if err != nil {
			return err
		}
		if !afresh && t.isA(dialect.Table) {
			return j.addRows(t)
		}
		if err := j.replace(t, j.sql()); err != nil {
			return err
		}
		return j.checkBatch(t, t.Relation)
	})
}

// strategy is a way of adding rows.
type strategy struct {
	name, macro string
}

func (j *Job) incrementalStrategy() (strategy, error) {
	name := j.node.Config.Text("incremental_strategy")
	usual, err := j.text("dbt.default_incremental_strategy")
	s := strategy{cmp.Or(name, usual), "get_incremental_" + strings.ReplaceAll(cmp.Or(name, "default"), "+", "_") + "_sql"}
	if macro, _ := j.Templates().Dispatched(s.macro); macro == nil {
		return s, diag.Errorf(j.node.At, "there is no incremental_strategy '%s'", name).
			WithHint("use append, delete+insert, merge, insert_overwrite or microbatch, or define a macro %s", s.macro)
	}
	return s, err
}

func (j *Job) addRows(t *target) error {
	config := j.node.Config
	how, err := j.incrementalStrategy()
	if err != nil {
		return err
	}
	staged, err := j.stageIncrement(how)
	if err != nil {
		return err
	}
	if err := j.checkBatch(t, staged); err != nil {
		return err
	}
	if staged, err = j.checkKeys(how, staged); err != nil {
		return err
	}
	fitted, err := j.fitColumns(t.Relation, staged, config.Text("on_schema_change"))
	if err != nil {
		return err
	}
	if staged, err = j.fitKeys(how, t.Relation, staged, fitted); err != nil {
		return err
	}
	j.warnOfUnknownExclusions(fitted.filled)
	predicates := config.Value("predicates")
	if !py.Truth(predicates) {
		predicates = config.Value("incremental_predicates")
	}
	return j.write(how.macro, py.DictOf(
		"target_relation", j.value(t.Relation),
		"temp_relation", j.value(staged),
		"unique_key", py.DeepCopy(config.Value("unique_key")),
		"dest_columns", j.value(fitted.filled),
		"incremental_predicates", py.DeepCopy(predicates),
	))
}

// checkKeys returns the staged rows as a strategy that replaces rows by their key needs them.
func (j *Job) checkKeys(how strategy, staged dialect.Relation) (dialect.Relation, error) {
	switch key := j.node.Config.Value("unique_key"); {
	case !py.Truth(key):
	case how.name == "merge":
		return j.oneRowForEachKey(staged, key)
	case how.name == "delete+insert":
		return staged, j.checkKeyIsGiven(staged, key)
	}
	return staged, nil
}

// fitKeys gives the staged key the table's types. Keys that differed may be the same in those.
func (j *Job) fitKeys(how strategy, table, staged dialect.Relation, fitted fit) (dialect.Relation, error) {
	key := j.node.Config.Value("unique_key")
	if !py.Truth(key) || how.name != "merge" && how.name != "delete+insert" {
		return staged, nil
	}
	retyped, err := j.withStoredKeyTypes(table, staged, fitted, key)
	if err != nil || retyped == staged {
		return staged, err
	}
	return j.checkKeys(how, retyped)
}

// warnOfUnknownExclusions points out a mistyped name, since the column that it was meant to protect is overwritten.
func (j *Job) warnOfUnknownExclusions(filled []dialect.Column) {
	for _, name := range j.node.Config.Strings("merge_exclude_columns") {
		if !slices.ContainsFunc(filled, func(c dialect.Column) bool { return strings.EqualFold(c.Name, name) }) {
			j.log(event.Warn, "merge_exclude_columns of %s names '%s', which is not one of its columns", j.node.Name, name)
		}
	}
}

// write runs the DML that a macro gives as the node's main statement, all or nothing.
func (j *Job) write(macro string, args ...any) error {
	script, err := j.text(macro, args...)
	if err != nil {
		return err
	}
	return j.Atomically(func() error { return j.main(script, false) })
}

// stageIncrement stages the new rows of an incremental model. They go into a table unless tmp_relation_type asks
// for a view, so that the checks of keys and types see the rows that are stored, and the query runs once.
func (j *Job) stageIncrement(how strategy) (dialect.Relation, error) {
	if j.node.Config.Text("tmp_relation_type") != "view" || !j.has("get_create_staging_view_sql") {
		return j.stage(j.sql())
	}
	view := j.helper(j.node.Relation.WithKind(dialect.View), scratch)
	return view, j.exec("dbt.get_create_staging_view_sql", view, j.sql(), how.name)
}

// IsIncremental reports whether the node adds to a table that is there.
func (j *Job) IsIncremental() (bool, error) { return j.holds("is_incremental") }
