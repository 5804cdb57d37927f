package materialize

import (
	"fmt"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/columns"
	"purlin/runner/event"
)

// widen makes sure that a stored column takes the staged values unchanged. It alters the column only if one would change.
func (j *Job) widen(table, staged dialect.Relation, change columns.Change) error {
	stored, incoming := change.Was.Type, change.Is.Type
	wider, exact := j.dialect.Widened(stored, incoming)
	if wider == stored {
		return nil
	}
	if exact && j.dialect.ParseType(stored).Class == dialect.Text {
		return j.do("alter_column_type", table, change.Was.Name, wider)
	}
	value, found, err := j.unkeptValue(staged, change.Is, stored)
	if err != nil || !found {
		return err
	}
	if !exact {
		wider = incoming
		if exact, err = j.mayBecome(table, change.Was, wider); err != nil {
			return err
		}
	}
	problem := diag.Errorf(j.node.At, "the column %s is stored as %s, which would change the new value %s", change.Was.Name, stored, value)
	remedy := "cast the column in the query, or rebuild the table with --full-refresh"
	if j.node.Kind == manifest.Snapshot {
		remedy = "cast the column in the query, or change its type in the table by hand"
	}
	switch {
	case !exact:
		return problem.WithHint("%s", remedy)
	case j.node.Config.HasContract():
		return problem.WithHint("the contract keeps the table from being altered: cast the column in the query, or alter it to %s by hand", wider)
	case !j.dialect.AltersInPlace(stored, wider):
		return problem.WithHint("changing it to %s would copy the table: %s", wider, remedy)
	}
	j.log(event.Info, "Widening %s.%s from %s to %s, to hold %s", j.node.Name, change.Was.Name, stored, wider, value)
	return j.do("alter_column_type", table, change.Was.Name, wider)
}

// mayBecome reports whether a stored column may take a type that is not plainly wider. One with values does not become text or lose its zone.
func (j *Job) mayBecome(table dialect.Relation, column dialect.Column, toType string) (bool, error) {
	from, to := j.dialect.ParseType(column.Type), j.dialect.ParseType(toType)
	if isSpelt(to) || from.Class == dialect.TimestampTZ && to.Class != from.Class {
		_, filled, err := j.firstValue(table, column, j.dialect.QuoteName(column.Name)+" is not null")
		return !filled, err
	}
	_, lossy, err := j.unkeptValue(table, column, toType)
	return !lossy, err
}

// retype gives a stored column the staged type, unless that would change what is stored.
func (j *Job) retype(table, staged dialect.Relation, change columns.Change) error {
	value, lossy, err := j.unkeptValue(table, change.Was, change.Is.Type)
	if err != nil {
		return err
	}
	if !lossy {
		return j.do("alter_column_type", table, change.Was.Name, change.Is.Type)
	}
	j.log(event.Info, "%s.%s does not become %s, which would change the stored value %s", j.node.Name, change.Was.Name, change.Is.Type, value)
	return j.widen(table, staged, change)
}

// unkeptValue is changedValue where nobody has asked for the cast, so that text must also be of the type, and '007' is not 7.
func (j *Job) unkeptValue(relation dialect.Relation, column dialect.Column, toType string) (value string, found bool, err error) {
	from, to := j.dialect.ParseType(column.Type), j.dialect.ParseType(toType)
	if j.dialect.Holds(toType, column.Type) || to.Class == dialect.Text {
		return "", false, nil
	}
	if from.Class == dialect.Text && to.Class != dialect.Other && to.Class != dialect.Binary {
		misread, err := j.text("dbt.cast_misreads_text", j.dialect.QuoteName(column.Name), toType)
		if err != nil {
			return "", false, err
		}
		if value, found, err = j.firstValue(relation, column, misread); found || err != nil {
			return value, found, err
		}
	}
	if !mayRound(from, to) {
		return "", false, nil
	}
	return j.changedValue(relation, column, toType)
}

// mayRound reports whether the warehouse might store a value changed, where other casts succeed or fail aloud.
func mayRound(from, to dialect.Type) bool {
	isMoment := from.Class == dialect.Timestamp || from.Class == dialect.TimestampTZ
	switch to.Class {
	case dialect.Date:
		return isMoment || isSpelt(from)
	case dialect.Timestamp, dialect.TimestampTZ:
		return isMoment && from.Scale > to.Scale
	case dialect.Time:
		return from.Class == dialect.Time && from.Scale > to.Scale
	case dialect.Boolean, dialect.Float:
		return from.IsNumber()
	case dialect.Integer, dialect.Decimal:
		return from.IsNumber() || isSpelt(from)
	}
	return from.IsNested() && to.IsNested()
}

// isSpelt reports whether a type's values become numbers and dates by way of their text.
func isSpelt(t dialect.Type) bool {
	return t.Class == dialect.Text || t.Name == "JSON" || t.Name == "VARIANT"
}

// changedValue finds a value of a column that another type would round.
func (j *Job) changedValue(relation dialect.Relation, column dialect.Column, toType string) (string, bool, error) {
	value, fromType := j.dialect.QuoteName(column.Name), column.Type
	if isSpelt(j.dialect.ParseType(fromType)) {
		// Text is compared as what it spells, so that '2.0' still fits an integer.
		if fromType = "decimal(38, 15)"; j.dialect.ParseType(toType).Class == dialect.Date {
			fromType = "timestamp"
		}
		value = fmt.Sprintf("try_cast(cast(%s as varchar) as %s)", value, fromType)
	}
	changes, err := j.text("dbt.cast_changes_value", value, fromType, toType)
	if err != nil {
		return "", false, err
	}
	return j.firstValue(relation, column, changes)
}

// firstValue returns a column's value in a row that meets a condition, as a message should have it.
func (j *Job) firstValue(relation dialect.Relation, column dialect.Column, condition string) (string, bool, error) {
	value := j.dialect.QuoteName(column.Name)
	if j.dialect.ParseType(column.Type).Class == dialect.Other {
		value = "cast(" + value + " as varchar)"
	}
	result, err := j.Query(fmt.Sprintf("select %s from %s where %s limit 1", value, j.dialect.Render(relation), condition))
	if err != nil || len(result.Rows) == 0 {
		return "", false, err
	}
	return j.shown(result.Rows[0][0]), true, nil
}
