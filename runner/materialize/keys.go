package materialize

import (
	"errors"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/warehouse"
)

// oneRowForEachKey returns staged rows in which identical ones count once. Rows that share a key and differ are an error.
// Rows with no key are all kept, but for a snapshot, which knows them by their content and gets staged back only if there is none.
func (j *Job) oneRowForEachKey(staged dialect.Relation, uniqueKey py.Value) (dialect.Relation, error) {
	rows, keylessToo := j.dialect.Render(staged), j.node.Kind == manifest.Snapshot
	if sound, err := j.keysAreSound(rows, uniqueKey, keylessToo); sound || err != nil {
		return staged, j.blameKey(err)
	}
	return j.withoutRepeats(rows, uniqueKey, keylessToo)
}

// withoutRepeats stages rows so that identical ones count once, with keylessToo also those that have no key.
// Rows that share a key and differ are an error. To a node file, a key that is all NULL is a key like any other.
func (j *Job) withoutRepeats(rows string, uniqueKey py.Value, keylessToo bool) (staged dialect.Relation, err error) {
	keys, err := j.call("dbt.unique_key_parts", uniqueKey)
	if err != nil {
		return staged, err
	}
	distinct, err := j.text("dbt.get_distinct_keyed_rows_sql", rows, keys, keylessToo)
	if err != nil {
		return staged, err
	}
	if staged, err = j.stage(distinct); err != nil {
		return staged, err
	}
	isNodeFile := j.node.Declared != nil
	repeated, err := j.query("dbt.get_repeated_key_sql", staged, keys, isNodeFile)
	if err != nil || len(repeated.Rows) == 0 {
		return staged, err
	}
	problem := diag.Errorf(j.node.At, "the query of %s gives different rows for the key %s, so none was stored", j.node.Name, j.shownRow(repeated.Columns, repeated.Rows[0]))
	if isNodeFile {
		return staged, problem.WithHint("keep one row for each key, as a qualify_view does, or add a column to business_key")
	}
	return staged, problem.WithHint("keep one row for each key, as with `qualify row_number() over (partition by ... order by ...) = 1`, or add a column to unique_key")
}

// keysAreSound is true only if no key is repeated in rows and, with keylessToo, every row has one. It may be false in doubt.
func (j *Job) keysAreSound(rows string, uniqueKey py.Value, keylessToo bool) (bool, error) {
	keys, err := j.call("dbt.unique_key_parts", uniqueKey)
	if err != nil {
		return false, err
	}
	tallier, err := j.Tallier()
	if err != nil {
		return false, err
	}
	if tallier != nil {
		return tallier.AllDiffer(func(tally int64) error { return j.exec("dbt.get_tally_keys_sql", tally, rows, keys, keylessToo) })
	}
	unsound, err := j.query("dbt.get_unsound_key_sql", rows, keys, keylessToo)
	return err == nil && len(unsound.Rows) == 0, err
}

// checkKeyIsGiven requires staged rows to have the key. A subquery would take a column that they lack from the stored row, and so match them all.
func (j *Job) checkKeyIsGiven(staged dialect.Relation, uniqueKey py.Value) error {
	query, err := j.text("dbt.get_keys_sql", staged, uniqueKey)
	if err == nil {
		_, err = j.Describe(query)
	}
	return j.blameKey(err)
}

// blameKey explains the warehouse's refusal of a query that reads nothing but the keys of staged rows.
func (j *Job) blameKey(err error) error {
	refused, ok := errors.AsType[*warehouse.Error](err)
	if !ok || j.ctx.Err() != nil {
		return err
	}
	return diag.Errorf(j.node.At, "cannot read the unique_key %s from the rows of %s, so none was stored: %s", py.Repr(j.node.Config.Value("unique_key")), j.node.Name, refused.Message).
		WithHint("have the query give the key's columns, or correct unique_key")
}

// shown returns a value from the warehouse as a message should have it.
func (j *Job) shown(value py.Value) string {
	switch value := value.(type) {
	case nil:
		return "NULL"
	case string:
		return j.dialect.QuoteText(value)
	}
	return py.Str(value)
}
