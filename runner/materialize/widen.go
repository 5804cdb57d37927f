package materialize

import (
	"fmt"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/runner/columns"
	"purlin/runner/event"
)

// widen makes sure that a stored column takes the staged values unchanged. It alters the column only if one would change.
func (j *Job) widen(table, staged dialect.Relation, change columns.Change) error {
	stored, incoming := change.Was.Type, change.Is.Type
	from, to := j.dialect.ParseType(incoming), j.dialect.ParseType(stored)
	if j.dialect.Holds(stored, incoming) || !mayRound(from, to) {
		return nil
	}
	wider, exact := j.dialect.Widened(stored, incoming)
	if from.Class == dialect.Text && to.Class == dialect.Text && exact {
		return j.do("alter_column_type", table, change.Was.Name, wider)
	}
	value, found, err := j.changedValue(staged, change.Is, stored)
	if err != nil || !found {
		return err
	}
	if !exact && from.Class != dialect.Text {
		// No type holds both, but the incoming one may hold all that is stored.
		wider = incoming
		_, lossy, err := j.changedValue(table, change.Was, wider)
		if err != nil {
			return err
		}
		exact = !lossy
	}
	problem := diag.Errorf(j.node.At, "the column %s is stored as %s, which would change the new value %s", change.Was.Name, stored, value)
	switch {
	case !exact:
		return problem.WithHint("cast the column to %s in the query, or rebuild the table with --full-refresh", stored)
	case j.node.Config.HasContract():
		return problem.WithHint("the contract keeps the table from being altered: cast the column in the query, or alter it to %s by hand", wider)
	case !j.dialect.AltersInPlace(stored, wider):
		return problem.WithHint("changing it to %s would copy the table: cast the column in the query, or rebuild the table with --full-refresh", wider)
	}
	j.log(event.Info, "Widening %s.%s from %s to %s, to hold %s", j.node.Name, change.Was.Name, stored, wider, value)
	return j.do("alter_column_type", table, change.Was.Name, wider)
}

// mayRound reports whether the warehouse might store a value changed, where other casts succeed or fail aloud.
func mayRound(from, to dialect.Type) bool {
	switch to.Class {
	case dialect.Text:
		return from.Class == dialect.Text
	case dialect.Date, dialect.Timestamp:
		return from.Class == dialect.Timestamp || from.Class == dialect.TimestampTZ && to.Class == dialect.Date
	case dialect.Boolean:
		return from.IsNumber()
	case dialect.Integer, dialect.Decimal:
		return from.IsNumber() || from.Class == dialect.Text
	}
	return to.IsNumber() && from.IsNumber()
}

// changedValue finds a value of a column that another type would not keep.
func (j *Job) changedValue(relation dialect.Relation, column dialect.Column, toType string) (string, bool, error) {
	name := j.dialect.QuoteName(column.Name)
	value, fromType := name, column.Type
	if j.dialect.ParseType(fromType).Class == dialect.Text {
		// Text is compared as the number that it spells, so that '2.0' still fits an integer.
		fromType = "decimal(38, 15)"
		value = fmt.Sprintf("try_cast(%s as %s)", name, fromType)
	}
	changes, err := j.text("dbt.cast_changes_value", value, fromType, toType)
	if err != nil {
		return "", false, err
	}
	result, err := j.Query(fmt.Sprintf("select %s from %s where %s limit 1", name, j.dialect.Render(relation), changes))
	if err != nil || len(result.Rows) == 0 {
		return "", false, err
	}
	return j.shown(result.Rows[0][0]), true, nil
}
