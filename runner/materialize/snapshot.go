package materialize

import (
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

func (j *Job) snapshot() error {
	return j.build(dialect.Table, func(t *target) error {
		if t.existing != nil && !t.isA(dialect.Table) {
			return j.wrongKind(t)
		}
		// A strategy may describe the query before any table is made of it.
		if err := j.runHeader(j.node); err != nil {
			return err
		}
		strategy, err := j.snapshotStrategy(t)
		if err != nil {
			return err
		}
		history, err := j.historyColumns(strategy)
		if err != nil {
			return err
		}
		if done, err := j.snapshotInOnePass(t, strategy, history); done || err != nil {
			return err
		}
		return j.snapshotFromCopy(t, strategy, history)
	})
}

// snapshotFromCopy stages the query's rows, so that the checks and the history see the same.
func (j *Job) snapshotFromCopy(t *target, strategy *py.Dict, history []string) error {
	rows, err := j.stage(j.sql())
	if err != nil {
		return err
	}
	key := strategy.Value("unique_key")
	source, err := j.oneRowForEachKey(rows, key)
	if err != nil {
		return err
	}
	strategy.Set("every_row_has_a_key", source == rows)
	if t.existing == nil {
		if err := j.checkNamesAreFree(source, history); err != nil {
			return err
		}
		return j.startHistory(t, strategy, j.selectAll(source))
	}
	fitted, err := j.fitHistory(t, source, history)
	if err != nil {
		return err
	}
	retyped, err := j.withStoredKeyTypes(t.Relation, source, fitted, key)
	if err == nil && retyped != source {
		source, err = j.oneRowForEachKey(retyped, key)
	}
	if err != nil {
		return err
	}
	query, err := j.inStoredTypes(t, strategy, source, fitted)
	if err != nil {
		return err
	}
	changes, err := j.stageChanges(t, strategy, query)
	if err != nil {
		return err
	}
	return j.storeChanges(t, strategy, changes, fitted)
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
