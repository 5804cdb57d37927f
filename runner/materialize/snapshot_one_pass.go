package materialize

import (
	"slices"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/columns"
)

// snapshotInOnePass saves the copy of a snapshot's rows, where the warehouse can check their keys while it reads them.
// It stores no version, and is not done, unless every row is shown to have a key of its own.
func (j *Job) snapshotInOnePass(t *target, strategy *py.Dict, history []string) (done bool, err error) {
	tallier, err := j.Tallier()
	if tallier == nil || j.overridden("snapshot_staging_table", "build_snapshot_table") {
		return false, err
	}
	shape, err := j.stage("select * from (\n" + j.sql() + "\n) as snapshot_query limit 0")
	if err != nil {
		return false, err
	}
	if err := j.checkKeyIsGiven(shape, strategy.Value("unique_key")); err != nil {
		return false, err
	}
	strategy = py.DeepCopy(strategy).(*py.Dict)
	strategy.Set("every_row_has_a_key", true)
	strategy.Set("columns_of", j.selectAll(shape))
	if t.existing == nil {
		return j.startHistoryInOnePass(t, strategy, shape, history)
	}
	c, err := j.compareColumns(t.Relation, shape)
	if err != nil || slices.ContainsFunc(c.Retyped, j.dependsOnValues) {
		return false, err
	}
	misleads, err := j.misleadsKey(strategy.Value("unique_key"))
	if err != nil || slices.ContainsFunc(c.Retyped, misleads) {
		return false, err
	}
	fitted, err := j.fitHistory(t, shape, history)
	if err != nil {
		return false, err
	}
	strategy.Set("closes_by_key", !j.overridden("snapshot_merge_sql"))
	var changes dialect.Relation
	sound, err := tallier.AllDiffer(func(tally int64) error {
		strategy.Set("tally", tally)
		changes, err = j.stageChanges(t, strategy, j.sql())
		return err
	})
	if !sound {
		return false, err
	}
	return true, j.storeChanges(t, strategy, changes, fitted)
}

// dependsOnValues reports whether only the new values can tell what becomes of a column.
func (j *Job) dependsOnValues(change columns.Change) bool {
	return !j.dialect.Holds(change.Was.Type, change.Is.Type)
}

// startHistoryInOnePass checks the keys in the new table, which nobody else sees before the commit.
func (j *Job) startHistoryInOnePass(t *target, strategy *py.Dict, shape dialect.Relation, history []string) (done bool, err error) {
	if err := j.checkNamesAreFree(shape, history); err != nil {
		return false, err
	}
	if err := j.startHistory(t, strategy, j.sql()); err != nil {
		return false, err
	}
	if sound, err := j.keysAreSound(j.dialect.Render(t.Relation), strategy.Value("unique_key"), true); sound || err != nil {
		return true, err
	}
	return false, j.do("drop_relation", t.Relation)
}
